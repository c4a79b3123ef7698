#pragma once

#include <algorithm>
#include <cmath>

// A sprite that faces its motion keeps its last heading once it has come to rest.
namespace sparkjit {

/// Far above the speeds at which drag flushes one part of a velocity to zero before the other.
inline constexpr float least_speed_with_heading = 1e-12F;

inline bool has_heading(float xvel, float yvel) {
  return std::max(std::abs(xvel), std::abs(yvel)) >= least_speed_with_heading;
}

}  // namespace sparkjit
