#pragma once

#include "storage.hpp"

namespace sparkjit {

/// Copies velocities to the columns of the property `heading` and the next, for the sprites that move and
/// face their motion.
void record_headings(Storage& storage, PropertyId heading);

}  // namespace sparkjit
