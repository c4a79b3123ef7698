#pragma once

#include "held_lanes.hpp"
#include "router.hpp"
#include "spawner.hpp"

namespace sparkjit {

/// Runs blocks and makes their births. One for each thread; it touches only the block that it is given.
class alignas(128) Worker {
 public:
  explicit Worker(Storage& storage)
      : storage_(storage), caller_(storage), held_(storage), spawner_(storage), router_(storage, log_) {}

  /// `task` is the place in the wave of the block or the batch.
  void run(Block& block, std::uint32_t task);
  void give_birth(const SpawnBatch& batch, std::uint32_t task);

  WaveLog& log() { return log_; }

 private:
  void for_each_watched(const Block& block, auto visit) const;
  void run_newborns(CodeId code);
  void run_kernel(const Kernel& general, Block& block, CodeId code, const Lanes& running);
  void take_overflows(const Kernel& kernel, std::size_t queue, Block& block);
  void take_messages(const Kernel& kernel, std::size_t queue, CodeId code, bool is_newborn);
  void take_spawn_orders(const Kernel& kernel, std::size_t queue, CodeId code);

  Storage& storage_;
  WaveLog log_;
  std::vector<ColumnView> fields_;
  KernelCaller caller_;
  HeldLanes held_;
  Spawner spawner_;
  Router router_;
};

}  // namespace sparkjit
