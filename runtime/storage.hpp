#pragma once

#include <atomic>

#include "groups.hpp"
#include "kernel_cache.hpp"
#include "kernel_tables.hpp"

namespace sparkjit {

/// What the threads of a wave share.
struct Storage {
  Storage(const SceneData& scene_data, Trails trails, Isa isa, KernelCompiler& compiler)
      : scene(scene_data),
        layout(layout_of(scene)),
        blocks(lane_ops(isa)),
        named(scene, layout),
        groups(scene, layout, trails, blocks, named),
        tables(scene, layout, named),
        kernels(scene.programs, layout, compiler) {}

  /// It does not depend on the world's options, so neither do kernels.
  static Layout layout_of(const SceneData& scene) {
    return {static_cast<std::uint32_t>(scene.symbols.properties().size()),
            longest_history(scene.stage, Trails::all)};
  }

  Numbers numbers(const Block& block) const { return scene.programs.numbers_of_code(block.code); }
  /// Puts the block's sprites at the start of their code.
  void reset_locals(Block& block) {
    blocks.reset_columns(block, layout.first_local(),
                         layout.first_local() + count_locals(scene.programs.code(block.code)));
  }
  void give_program(Block& block, ProgramId program);
  /// Saves bytes in the columns of a new block that its program may only ever read.
  void narrow_columns(Block& block);
  /// The given live lanes as a block that is in no group: the block itself, if they are all it has.
  Block& take(Block& block, const Lanes& lanes);

  const SceneData& scene;
  Layout layout;
  BlockStore blocks;
  NamedSprites named;
  Groups groups;
  KernelTables tables;
  KernelCache kernels;
  const ListSet* no_lists = groups.intern({});
  /// In this wave so far. Past `max_sprites` they will all be refused, so no more are made.
  std::atomic<std::uint64_t> births = 0;
};

}  // namespace sparkjit
