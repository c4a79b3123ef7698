#pragma once

#include <algorithm>
#include <vector>

#include "lanes.hpp"

namespace sparkjit {

/// Splits lanes by the value that they hold in a column.
class LaneSorter {
 public:
  /// Calls `visit(value, lanes)` for each value, in rising order.
  void for_each_value(const Column& column, const Lanes& lanes, auto visit) {
    if (column.encoding == Encoding::uniform) return visit(column.base, lanes);
    sorted_.clear();
    lanes.for_each([&](std::uint32_t lane) { sorted_.push_back(std::uint64_t{column[lane]} << 32 | lane); });
    if (!std::ranges::is_sorted(sorted_)) std::ranges::sort(sorted_);
    for (auto first = sorted_.begin(); first != sorted_.end();) {
      const auto value = static_cast<Word>(*first >> 32);
      const auto end =
          std::find_if(first, sorted_.end(), [&](std::uint64_t entry) { return entry >> 32 != value; });
      visit(value, bits_.set(std::span(first, end)));
      first = end;
    }
  }

 private:
  std::vector<std::uint64_t> sorted_;  // The value, over the lane.
  LaneBits bits_;
};

}  // namespace sparkjit
