#pragma once

#include <unordered_map>

#include "simulation_state.hpp"

namespace sparkjit {

/// Finds the sprites that instances are attached to.
class Carriers {
 public:
  /// Where the attachment puts its instance, in the frame of `slot`. Nothing if the sprite is dead.
  std::optional<Placement> find(SimulationState& owner, Word slot, const Attachment& attachment);
  /// After any sprite may have moved.
  void forget() {
    if (!marked_.empty()) marked_.clear();
  }

 private:
  using ByKey = std::unordered_map<std::uint64_t, Placement>;  // The slot, over the key.

  const ByKey& marked_in(SimulationState& owner);

  std::map<std::uint32_t, ByKey> marked_;  // By place.
};

/// In the world, for a placement in the frame of `outer`.
Placement place_in_world(const Instance& outer, const Placement& placement);

}  // namespace sparkjit
