#pragma once

#include "sparkjit/world.hpp"

namespace sparkjit::cli {

/// A JSON string.
std::string as_json(const std::string& text);
/// One JSON line with every list and named sprite.
void print_state(const World& world);
/// One JSON line for each event that has not been printed.
void print_events(World& world);
void print_summary(const World& world, double step_seconds);

}  // namespace sparkjit::cli
