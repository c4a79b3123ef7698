#pragma once

// What is done to the sprites of many instances at once.

#include "simulation_state.hpp"

namespace sparkjit {

/// Gives each instance that has been moved its new frame. Its spawned sprites, and all trails, keep their
/// places in the world. `only_due` leaves the others for later.
void apply_moves(SimulationState& state, bool only_due);

/// Destroys the sprites of instances that have ended, and the roots of those that were stopped.
void sweep(SimulationState& state);

/// Starts the trails of an instance's sprites where they are now.
void drop_trails(SimulationState& state, Word slot);

/// By slot: 1 if a live instance has a sprite to draw, or a program that steps run. `is_run` is by list.
void find_active(SimulationState& state, const std::vector<bool>& is_run, std::vector<std::uint8_t>& active);

}  // namespace sparkjit
