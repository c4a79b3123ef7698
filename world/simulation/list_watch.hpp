#pragma once

// Keeps up the sizes and boxes of the lists that programs count and collide with.

#include "simulation_state.hpp"

namespace sparkjit {

/// After `counted` or `collided` has grown, or the sprites were replaced.
void watch_lists(SimulationState& state);

/// Before programs look.
void refresh_lists(SimulationState& state);

}  // namespace sparkjit
