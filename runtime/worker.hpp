#pragma once

#include "nursery.hpp"
#include "router.hpp"

namespace sparkjit {

/// Runs blocks and makes their births. One for each thread; it touches only the block that it is given.
class alignas(128) Worker {
 public:
  explicit Worker(Storage& storage)
      : storage_(storage), caller_(storage), nursery_(storage), router_(storage, log_) {}

  /// `task` is the place in the wave of the block or the litter.
  void run(Block& block, std::uint32_t task);
  void give_birth(const Litter& litter, std::uint32_t task);

  WaveLog& log() { return log_; }

 private:
  void for_each_watched(const Block& block, auto visit) const;
  void run_newborns(CodeId code);
  void run_kernel(const Kernel& kernel, Block& block, CodeId code);
  void take_letters(const Kernel& kernel, std::size_t queue, std::vector<Word>& letters);
  void take_spawn_orders(const Kernel& kernel, std::size_t queue, CodeId code);

  Storage& storage_;
  WaveLog log_;
  KernelCaller caller_;
  Nursery nursery_;
  Router router_;
};

}  // namespace sparkjit
