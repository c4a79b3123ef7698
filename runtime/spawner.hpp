#pragma once

#include "kernel_caller.hpp"
#include "lane_sorter.hpp"
#include "wave_log.hpp"

namespace sparkjit {

/// A share of a spawn order's children that fills one block.
struct SpawnBatch {
  const SpawnOrder* order = nullptr;
  std::uint32_t row = 0;    // Of the order, for the first child.
  std::uint32_t index = 0;  // Of that child among its parent's.
  std::uint32_t count = 0;
};

/// Adds an order's batches, which are of even size.
void divide_into_batches(const SpawnOrder& order, std::vector<SpawnBatch>& batches);

/// Makes blocks of newborns, with their prototypes' values and what their parts need. One for each thread.
class Spawner {
 public:
  /// A block whose part has yet to run.
  struct Newborn {
    Block* block;
    std::uint32_t part;
  };

  explicit Spawner(Storage& storage) : storage_(storage) {}

  void make_clones(const KernelCaller& caller, const Kernel& kernel, std::size_t queue);
  void make_batch(const SpawnBatch& batch);

  std::vector<Newborn> newborns;

 private:
  Block& make_block(std::uint32_t lanes, std::uint32_t locals);
  void find_prototypes(Block& block, const Column& origins, const ColumnView& scopes, std::uint32_t operand);
  /// Returns each child's row of the order, and sets its index among its siblings.
  Column find_parents(Block& block, const SpawnBatch& batch);
  void copy_prototypes(Block& block, std::uint32_t part, bool resets_tick);

  Storage& storage_;
  LaneSorter by_list_, by_status_;
  ListSet lists_;
};

}  // namespace sparkjit
