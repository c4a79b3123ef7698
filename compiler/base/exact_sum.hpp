#pragma once

#include <array>
#include <cmath>
#include <cstdint>

namespace sparkjit {

/// A sum of a few floats, in a form that suits vectors.
struct SumDigits {
  static constexpr float base = 0x1p20F, term_limit = base * base;
  static constexpr std::uint32_t most_terms = 2048;

  std::array<std::int32_t, 4> digits{};  // Worth from `base` down to 2^-40.
  bool fits = true;                      // Each term was under the limit.
};

/// A sum of floats, each cut to a multiple of 2^-40. It is exact, and so the same in any order.
class ExactSum {
 public:
  static constexpr float term_limit = 0x1p54F, part_limit = 0x1p80F;

  /// A term of `limit` or more makes the sum NaN.
  void add(float term, std::uint32_t times = 1, float limit = term_limit) {
    is_nan_ = is_nan_ || std::isnan(term) || std::abs(term) >= limit;
    if (!is_nan_) total_ += static_cast<Bits>(static_cast<Whole>(term * 0x1p40F)) * times;
  }
  void add(const SumDigits& sum) {
    Whole whole = 0;
    for (const std::int32_t digit : sum.digits) whole = whole * static_cast<int>(SumDigits::base) + digit;
    total_ += whole;
  }

  double value() const { return is_nan_ ? NAN : static_cast<double>(static_cast<Whole>(total_)) * 0x1p-40; }
  bool is_zero() const { return total_ == 0 && !is_nan_; }

  /// Removes as much as one float holds. A few of these make up the sum.
  float take_part() {
    const auto part = static_cast<float>(value());
    if (!(std::abs(part) < part_limit))
      *this = {};
    else
      add(-part, 1, part_limit);
    return part;
  }

 private:
  __extension__ using Whole = __int128;
  __extension__ using Bits = unsigned __int128;

  Bits total_ = 0;
  bool is_nan_ = false;
};

}  // namespace sparkjit
