#pragma once

#include <map>
#include <optional>

#include "ir.hpp"

namespace sparkjit::ir {

/// What follows, in a lane, from some masks being set there.
class Facts {
 public:
  explicit Facts(const std::vector<Instruction>& code) : code_(&code) {}

  void assume(ValueId mask, bool holds = true, int depth = deepest);
  std::optional<bool> decide(ValueId mask, int depth = deepest) const;

 private:
  /// Masks of a long program nest without end, and what matters lies near the top.
  static constexpr int deepest = 4;

  bool is_negation(const Instruction& mask) const;
  bool is_test_of_constant(const Instruction& mask) const;

  const std::vector<Instruction>* code_;
  std::map<ValueId, bool> masks_;
  std::map<ValueId, Word> integers_;
};

}  // namespace sparkjit::ir
