#pragma once

#include "engine.hpp"

namespace sparkjit {

/// The sum of a hash of each sprite, script, parameter and so on, so their order does not count. Nor do
/// the numbers that names and properties happen to have.
std::uint64_t hash_state(Engine& engine, bool with_keys);

}  // namespace sparkjit
