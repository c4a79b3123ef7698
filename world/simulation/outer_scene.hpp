#pragma once

// What an instance takes from the scenes around it.

#include "simulation_state.hpp"

namespace sparkjit {

struct ResolvedName {
  SimulationState* owner = nullptr;
  Word slot = 0;
  NameId name = 0;
  Frame frame;  // From the instance that asked to the one that has it.
};

/// Follows an `outer` name out to the scene that has it. Any other name stays as it is.
ResolvedName resolve_outer(SimulationState& state, Word slot, NameId name);

/// Makes the scenes around an effect keep up the lists and maps that it counts and collides with.
void watch_outer_lists(SimulationState& state);

/// Before the instances that are due run: shows them the flows, list sizes and sprites
/// of the scenes around them.
void show_outer_scenes(SimulationState& state, std::span<const Word> due);

}  // namespace sparkjit
