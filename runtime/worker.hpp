#pragma once

#include "kernel_caller.hpp"
#include "router.hpp"

namespace sparkjit {

/// Runs blocks and makes their births. One for each thread; it touches only the block that it is given.
class alignas(128) Worker {
 public:
  explicit Worker(Storage& storage) : storage_(storage), caller_(storage), router_(storage, log_) {}

  /// `task` is the block's place in the wave.
  void run(Block& block, std::uint32_t task);

  WaveLog& log() { return log_; }

 private:
  /// A block whose part has yet to run.
  struct Newborn {
    Block* block;
    std::uint32_t part;
  };

  void run_kernel(const Kernel& kernel, Block& block);
  void make_clones(const Kernel& kernel, std::size_t queue);
  void copy_prototypes(Block& block, std::uint32_t part);

  Storage& storage_;
  WaveLog log_;
  KernelCaller caller_;
  Router router_;
  LaneSorter sorter_;
  std::vector<Newborn> newborns_;
};

}  // namespace sparkjit
