#pragma once

#include "stage_reader.hpp"

namespace sparkjit {

/// Reads a `[[map]]`. If it names a list, its tiles also become sprites there, so that they are drawn.
void read_map(Section& section, Loading& scene, StageReader& stage, Diagnostics& diagnostics);

}  // namespace sparkjit
