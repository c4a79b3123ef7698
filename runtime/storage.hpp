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
    Numbers numbers = Numbers::floats;
    bool calls_host = false;
    std::unique_ptr<motion::StateLayout> state;  // Null unless it is a motion program.
  };

  Storage(const SceneData& scene_data, Outside& world, Trails trails, Isa isa, KernelCompiler& compiler)
      : scene(scene_data),
        outside(world),
        layout(layout_of(scene)),
        blocks(lane_ops(isa)),
        named(scene.programs, layout),
        groups(scene, layout, trails, blocks, named),
        tables(scene, layout, named, outside),
        kernels(scene, layout, compiler) {}

  /// After the scene has grown.
  void catch_up();
  void renumber(const Renumbering& ids);

  /// It does not depend on the world's options, so neither do kernels.
  static Layout layout_of(const SceneData& scene) {
    return {static_cast<std::uint32_t>(scene.symbols.properties().size()),
            longest_history(scene.stage, Trails::all)};
  }

  Numbers numbers(const Block& block) const { return codes[block.code].numbers; }
  bool has_too_many_births() const { return births.load(std::memory_order_relaxed) > scene.max_sprites; }
  /// Puts the block's sprites at the start of their code.
  void reset_locals(Block& block) {
    const motion::StateLayout* const state = codes[block.code].state.get();
    blocks.reset_columns(block, layout.first_local(),
                         layout.first_local() + (state != nullptr ? state->locals() : 0));
  }
  void give_program(Block& block, ProgramId program);
  /// For newborns, whose `property::first_step` is 0 unless their spawn has set it.
  void begin_first_step(Block& block);
  /// After a run.
  void end_first_step(Block& block) {
    Column& column = block.columns[column::first_step];
    column.form == Form::uniform ? void(column.base = 0) : clear_first_steps(block);
  }
  void clear_first_steps(Block& block);
  /// Saves bytes in the columns of a new block that its program may only ever read.
  void narrow_columns(Block& block);
  /// The given live lanes as a block that is in no group: the block itself, if they are all it has.
  Block& take(Block& block, const Lanes& lanes);

  const SceneData& scene;
  Outside& outside;
  Layout layout;
  std::vector<CodeFacts> codes;
  BlockStore blocks;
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
