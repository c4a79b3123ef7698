#pragma once

#include <cstdint>

namespace sparkjit::bench {

/// 24 random bits from a counter. Unlike a stream, a hash puts no chain of latency through a loop.
/// `Bits` is `std::uint32_t`, or a vector of them; `splat` makes one from a constant.
template <typename Bits, typename Splat>
Bits random_bits(Bits counter, Splat splat) {
  counter = (counter ^ (counter >> splat(16))) * splat(0x7feb352d);
  counter = (counter ^ (counter >> splat(15))) * splat(0x846ca68b);
  return counter >> splat(8);
}

/// Uniform from `low` to `high`.
inline float random_between(std::uint32_t& draws, float low, float high) {
  const std::uint32_t bits = random_bits(draws++, [](std::uint32_t constant) { return constant; });
  return low + static_cast<float>(bits) * 0x1p-24F * (high - low);
}

}  // namespace sparkjit::bench
