#pragma once

#include "simulation.hpp"

namespace sparkjit {

/// Frees the sources, programs, kernels and names that the host gave and that nothing uses any more.
void collect(Simulation& simulation);

}  // namespace sparkjit
