#pragma once

#include "backend.hpp"

namespace sparkjit {

/// The sum of a hash of each live sprite's properties and lists, so order does not count.
std::uint64_t hash_state(Backend& backend, const Symbols& symbols);

}  // namespace sparkjit
