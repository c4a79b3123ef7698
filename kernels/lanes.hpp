#pragma once

#include <bit>

#include "kernel_abi.hpp"

namespace sparkjit {

constexpr std::uint32_t words_for(std::uint32_t lanes) { return (lanes + 63) / 64; }

/// Some lanes of a block: a view of one bit for each. Only the words from `first` up to `end` count.
struct Lanes {
  const std::uint64_t* words = nullptr;
  std::uint32_t first = 0, end = 0;
  std::uint32_t count = 0;

  bool has(std::uint32_t lane) const {
    return lane / 64 >= first && lane / 64 < end && (words[lane / 64] >> lane % 64 & 1) != 0;
  }

  void for_each(auto visit) const {
    for (std::uint32_t word = first; word < end; ++word) {
      for (std::uint64_t bits = words[word]; bits != 0; bits &= bits - 1)
        visit(64 * word + std::countr_zero(bits));
    }
  }
};

/// Room for any `Lanes`.
struct LaneBits {
  std::array<std::uint64_t, mask_words> words;

  bool test(std::uint32_t lane) const { return (words[lane / 64] >> lane % 64 & 1) != 0; }

  /// `lanes` is in rising order, and not empty.
  Lanes set(const auto& lanes) {
    Lanes result{words.data(), static_cast<std::uint32_t>(lanes.front()) / 64,
                 static_cast<std::uint32_t>(lanes.back()) / 64 + 1, static_cast<std::uint32_t>(lanes.size())};
    std::fill(&words[result.first], words.data() + result.end, 0);
    for (const std::uint32_t lane : lanes) words[lane / 64] |= std::uint64_t{1} << lane % 64;
    return result;
  }
};

}  // namespace sparkjit
