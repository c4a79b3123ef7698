#pragma once

#include <atomic>

#include "groups.hpp"
#include "kernel_cache.hpp"
#include "kernel_tables.hpp"
#include "state_layout.hpp"

namespace sparkjit {

/// What the threads of a wave share.
struct Storage {
  /// What the runtime needs to know of a code.
  struct CodeFacts {
    ScalarType scalar_type = ScalarType::floats;
    bool calls_host = false;
    std::unique_ptr<motion::StateLayout> state;  // Null unless it is a motion program.
  };

  Storage(const BackendContext& given, BlockStore& store, const KernelPolicy& kernel_policy)
      : context(given),
        catalog(given.catalog),
        environment(given.environment),
        schema(catalog.schema),
        policy(kernel_policy),
        blocks(store),
        named(catalog.programs, schema),
        groups(context, schema, blocks, named),
        tables(catalog, schema, named, environment),
        kernels(catalog, context.effect.catalog, *context.effect.kernels, policy.target) {}

  /// After the scene has grown.
  void sync();
  void renumber(const Renumbering& ids);

  ScalarType scalar_type(const Block& block) const { return codes[block.code].scalar_type; }
  bool has_too_many_births() const {
    return births.load(std::memory_order_relaxed) > environment.max_sprites;
  }
  /// Puts the block's sprites at the start of their code.
  void reset_locals(Block& block) {
    const motion::StateLayout* const state = codes[block.code].state.get();
    blocks.reset_columns(block, schema.first_local(),
                         schema.first_local() + (state != nullptr ? state->locals() : 0));
  }
  /// Tells whether the block's programs have ended: see `SpriteRun::progress`.
  std::pair<ColumnView, Word> progress(const Block& block) const {
    const motion::StateLayout* const state = codes[block.code].state.get();
    if (state == nullptr) return {{}, block.code == 0 ? 0U : 1U};
    return {block.columns[schema.first_local()].view(), state->ended()};
  }
  void give_program(Block& block, ProgramId program);
  /// For newborns, whose `property::first_step` is 0 unless their spawn has set it.
  void begin_first_step(Block& block);
  /// After a run.
  void end_first_step(Block& block) {
    Column& column = block.columns[column::first_step];
    column.encoding == Encoding::uniform ? void(column.base = 0) : clear_first_steps(block);
  }
  void clear_first_steps(Block& block);
  /// Saves bytes in the columns of a new block that its program may only ever read.
  void narrow_columns(Block& block);
  /// The given live lanes as a block that is in no group: the block itself, if they are all it has.
  Block& take(Block& block, const Lanes& lanes);

  BackendContext context;
  const Catalog& catalog;
  Environment& environment;
  Schema schema;  // The catalog's may grow, and then another back end takes over.
  KernelPolicy policy;
  std::vector<CodeFacts> codes;
  BlockStore& blocks;
  NamedSprites named;
  Groups groups;
  KernelTables tables;
  KernelCache kernels;
  const ListSet* no_lists = groups.intern({});
  std::uint64_t live = 0;
  /// In this wave so far. Past `max_sprites` they will all be refused, so no more are made.
  std::atomic<std::uint64_t> births = 0;
};

}  // namespace sparkjit
