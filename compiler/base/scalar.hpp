#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || __FINITE_MATH_ONLY__
#error "sparkjit's results are exact only without -ffast-math"
#endif

// The plain-number forms of the IR's operations, so that a template over the number type can serve the
// interpreter and the compiler alike.
namespace sparkjit {

/// 32 bits that hold an integer, a float or a name.
using Word = std::uint32_t;

inline Word bits_of(float value) { return std::bit_cast<Word>(value); }
inline float float_of(Word bits) { return std::bit_cast<float>(bits); }
inline float to_float(Word value) { return static_cast<float>(static_cast<std::int32_t>(value)); }

/// Rounds toward zero and saturates. NaN gives 0.
inline Word to_int(float value) {
  if (value >= 0x1p31F) return INT32_MAX;
  if (value > -0x1p31F) return static_cast<std::int32_t>(value);
  return std::isnan(value) ? 0 : INT32_MIN;
}

/// `a * b + c`, rounded once, on any processor. The product is exact as a double. The sum is rounded to odd,
/// which keeps its rounding to a float from being a second one.
inline float fused(float a, float b, float c) {
  const double product = double{a} * b, sum = product + c, part = sum - product;
  const double error = (product - (sum - part)) + (c - part);
  const auto bits = std::bit_cast<std::uint64_t>(sum);
  // The error is NaN if the sum is not finite.
  const bool is_inexact = error < 0 || error > 0;
  const std::uint64_t odd = (bits - ((bits ^ std::bit_cast<std::uint64_t>(error)) >> 63)) | 1;
  return static_cast<float>(std::bit_cast<double>(is_inexact ? odd : bits));
}

inline Word mul_high(Word a, Word b) { return static_cast<std::uint64_t>(a) * b >> 32; }
inline bool below(Word a, Word b) { return a < b; }

template <class Number>
Number select(bool condition, Number if_true, Number if_false) {
  return condition ? if_true : if_false;
}

/// From -limit to limit. A NaN stays one.
inline float clamp_size(float value, float limit) {
  return value > limit ? limit : value < -limit ? -limit : value;
}

/// C's remainder of a frame number, or the number itself for a sprite without frames.
inline Word wrap(Word frame, Word frames) {
  return frames == 0 ? frame : static_cast<std::int32_t>(frame) % static_cast<std::int32_t>(frames);
}

// A count of runs outgrows a float in days, so clocks divide it as a double.

/// The nearest float to `count` over `high + low`.
inline float quotient(Word count, float high, float low) {
  return static_cast<float>(static_cast<std::int32_t>(count) / (double{high} + low));
}

/// Adding this to a double, and taking it off again, rounds to a whole number.
inline constexpr double double_rounder = 0x1.8p52;

/// `count` over `period`, less the nearest whole number.
inline float phase(Word count, float period) {
  const double cycles = static_cast<std::int32_t>(count) / double{period};
  return static_cast<float>(cycles - (cycles + double_rounder - double_rounder));
}

/// Denormals are zero everywhere, so every float from outside a step passes through here.
inline float flush_denormal(float value) {
  const Word bits = bits_of(value);
  return (bits & 0x7F800000U) == 0 ? float_of(bits & 0x80000000U) : value;
}

}  // namespace sparkjit
