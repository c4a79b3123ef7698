#pragma once

#include "scalar.hpp"

// A draw is a hash of the sprite's key, a salt for the moment and a site in the program. Nothing is
// written back, so a draw does not depend on where a sprite is stored or on which thread runs it.
// `Int` is a `Word` or an IR value. The multipliers are those of Chris Wellons's lowbias32.
namespace sparkjit::random {

/// Every bit of the result depends on every bit of `x`, and no two inputs give one result.
template <class Int>
Int mix(Int x) {
  x = (x ^ (x >> 16U)) * 0x7FEB352DU;
  x = (x ^ (x >> 15U)) * 0x846CA68BU;
  return x ^ (x >> 16U);
}

inline Word unmix(Word x) {
  x = (x ^ (x >> 16U)) * 0x43021123U;
  x = (x ^ (x >> 15U) ^ (x >> 30U)) * 0x1D69E2A5U;
  return x ^ (x >> 16U);
}

/// Salts are mixed counts too. The offset keeps site 1 of run 2 apart from site 2 of run 1.
template <class Int>
Int salt_at(Int salt, Word site) {
  return salt + mix(site + 0x9E3779B9U);
}

/// Random bits, of which the high ones are the best. Keys and salts are mixed already, so one product with
/// an odd factor that changes with the salt is enough (multiply-shift hashing). The factor is the same for
/// a whole block, unless its sprites differ in age.
template <class Int>
Int word(Int key, Int salt, Word site) {
  const Int site_salt = salt_at(salt, site);
  return (key ^ site_salt) * (((site_salt >> 15U) ^ site_salt) * 0x846CA68BU | 1U);
}

/// Parents with different keys give their children different keys.
template <class Int>
Int child_key(Int key, Int salt, Word site) {
  return mix(key ^ salt_at(salt, site));
}

/// Assembly salts its draws with the count of passes, and the motion language with the count of runs. Those
/// can be equal, so a sprite that leaves assembly takes another key.
inline Word key_after_assembly(Word key) { return mix(key + 0x9E3779B9U); }

/// Where an instruction's random bits come from. Small ranges share a word: each draw takes the next
/// digit of it, and `scale`, the product of the ranges before, drops the digits already taken.
struct Draw {
  Word site = 0;
  Word scale = 1;

  auto operator<=>(const Draw&) const = default;

  template <class Int>
  Int bits(Int key, Int salt) const {
    return word(key, salt, site) * scale;
  }
};

/// From 0 to `range` - 1, for a range known at load. A small one needs no 64-bit product.
template <class Int>
Int below_constant(Int bits, Word range) {
  return range <= 256 ? ((bits >> 8U) * range) >> 24U : mul_high(bits, range);
}

/// True one time in `range`, which is 2 or more.
template <class Int>
auto one_in_constant(Int bits, Word range) {
  return below(bits, UINT32_MAX / range + 1);
}

/// From 0 up to, but not including, 1.
template <class Int>
auto unit(Int bits) {
  return to_float(bits >> 8U) * 0x1p-24F;
}

}  // namespace sparkjit::random
