#pragma once

#include <vector>

#include "sparkjit/world.hpp"

namespace sparkjit::bench {

/// One contender running one workload.
class Simulation {
 public:
  virtual ~Simulation() = default;

  virtual void step() = 0;
  /// The workload's sprites, less its emitters, in any order.
  virtual std::vector<SpriteState> sprites() const = 0;
};

}  // namespace sparkjit::bench
