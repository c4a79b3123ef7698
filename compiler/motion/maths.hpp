#pragma once

#include <span>

#include "random.hpp"

// Functions whose bits must be the same everywhere, so they are built from exactly rounded operations.
// `Real` is a float or an IR value.
namespace sparkjit::maths {

inline constexpr float inverse_pi = 0.318309886F;
/// Adding this leaves the nearest whole number in a float's low bits.
inline constexpr float rounder = 0x1.8p23F;

/// The sine of `x - half_turns * pi`, negated if the low bit of `parity` is set.
template <class Real>
Real reduced_sine(Real x, Real half_turns, Real parity) {
  // Pi is the sum of these two floats.
  Real r = fused(half_turns, 8.74227766e-8F, fused(half_turns, -3.14159274F, x));
  // Past ten million radians floats are too sparse to reduce, but the result stays within -1 to 1.
  r = clamp_size(r, 2.0F);
  const Real square = r * r;
  // The minimax polynomial of degree 9 on a quarter turn each way.
  const Real series =
      fused(fused(fused(square, 2.5996689e-6F, -1.9806442e-4F), square, 8.3330149e-3F), square, -0.16666657F);
  return float_of(bits_of(fused(r * square, series, r)) ^ (bits_of(parity) << 31U));
}

template <class Real>
Real sine(Real x) {
  const Real rounded = fused(x, inverse_pi, rounder);
  return reduced_sine(x, rounded - rounder, rounded);
}

template <class Real>
Real cosine(Real x) {
  const Real rounded = fused(x, inverse_pi, 0.5F) + rounder;
  return reduced_sine(x, rounded - rounder - 0.5F, rounded);
}

/// Blends the lattice's values along the first `axes` axes, given the hash of the others.
template <class Real, class Int>
Real blend_lattice(Int hash, std::span<const Int> cells, std::span<const Real> weights, std::size_t axes) {
  if (axes == 0) return fused(to_float(random::mix(hash) >> 8U), 0x1p-23F, -1.0F);
  constexpr Word strides[] = {0x9E3779B1U, 0x85EBCA77U, 0xC2B2AE3DU};
  const std::size_t axis = axes - 1;
  const Int near = hash + cells[axis] * strides[axis];
  const Real low = blend_lattice(near, cells, weights, axis);
  return fused(blend_lattice(near + strides[axis], cells, weights, axis) - low, weights[axis], low);
}

/// Smooth value noise from -1 to 1 in one to three dimensions, with features about one unit wide.
template <class Real>
Real noise(std::span<const Real> point) {
  using std::floor;
  using Int = decltype(bits_of(point[0]));
  Int cells[3] = {};
  Real weights[3] = {};
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    const Real whole = floor(point[axis]), part = point[axis] - whole;
    cells[axis] = to_int(whole);
    weights[axis] = part * part * part * fused(fused(part, 6.0F, -15.0F), part, 10.0F);
  }
  return blend_lattice<Real, Int>(cells[0] * 0U + 0x27D4EB2FU, cells, weights, point.size());
}

}  // namespace sparkjit::maths
