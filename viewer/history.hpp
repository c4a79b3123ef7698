#pragma once

#include <map>

#include "sparkjit/world.hpp"

namespace sparkjit::gpu {

/// Checkpoints along one world's timeline, from which a seek goes on. They thin out as it grows.
class History {
 public:
  /// Before each step.
  void note(const World& world);
  /// After a parameter has changed at that step.
  void forget_after(std::uint64_t step) {
    checkpoints_.erase(checkpoints_.upper_bound(step), checkpoints_.end());
  }
  /// Brings the world as near to the step as a checkpoint can, without passing it. Returns false if it is
  /// still past it.
  bool approach(World& world, std::uint64_t step) const;

 private:
  std::map<std::uint64_t, Checkpoint> checkpoints_;
  std::uint64_t spacing_ = 16;
};

}  // namespace sparkjit::gpu
