#pragma once

#include <array>

#include "sparkjit/stage.hpp"

namespace sparkjit::drawing {

#include "numbering.h"
static_assert(max_past_steps == Blur::max_history);
static_assert(tonemap_reinhard == static_cast<int>(Tonemap::reinhard) &&
              tonemap_aces == static_cast<int>(Tonemap::aces));

/// One `vec4` of the table of looks.
using Row = std::array<float, 4>;

/// In a vector, on any instruction set.
inline constexpr int most_lanes = 16;

}  // namespace sparkjit::drawing
