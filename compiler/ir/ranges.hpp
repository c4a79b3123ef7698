#pragma once

#include <optional>

#include "ir.hpp"

namespace sparkjit::ir {

/// Every lane's value lies in it, and is no NaN. An integer counts as signed.
struct Range {
  double low = 0, high = 0;

  bool is_within(double least, double most) const { return low >= least && high <= most; }
};

/// What is known of the values of a function that may still be growing.
class Ranges {
 public:
  /// `encodings` is by column.
  Ranges(const std::vector<Instruction>& code, std::span<const Encoding> encodings)
      : code_(code), encodings_(encodings) {}

  std::optional<Range> of(ValueId id);
  /// The result of a comparison, if it is the same for all values that it could be given.
  std::optional<bool> decide(const Instruction& comparison);

 private:
  std::optional<Range> find(const Instruction& instruction) const;
  std::optional<Range> of_arm(const Instruction& select, bool is_true) const;
  std::optional<Range> of_bits(const Instruction& instruction) const;

  const std::vector<Instruction>& code_;
  std::span<const Encoding> encodings_;
  std::vector<std::optional<Range>> known_;
};

}  // namespace sparkjit::ir
