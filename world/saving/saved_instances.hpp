#pragma once

// The part of a saved world that holds what lies around the sprites.

#include "json_values.hpp"
#include "simulation.hpp"

namespace sparkjit {

/// For the scene: its one instance, and its scripts.
Json describe_scene(Simulation& scene);
void restore_scene(const Json& json, Simulation& scene);

/// For an effect, whose parent has been restored already.
Json describe_instances(Simulation& simulation);
void restore_instances(const Json& json, Simulation& simulation);

}  // namespace sparkjit
