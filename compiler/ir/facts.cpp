#include "facts.hpp"

namespace sparkjit::ir {

void Facts::assume(ValueId mask, bool holds, int depth) {
  masks_[mask] = holds;
  if (depth == 0) return;
  const Instruction& test = (*code_)[mask];
  if (is_negation(test)) {
    assume(test.arguments[0], !holds, depth - 1);
  } else if (test.op == (holds ? Op::bit_and : Op::bit_or)) {
    for (const ValueId input : test.inputs()) assume(input, holds, depth - 1);
  } else if (holds && is_test_of_constant(test)) {
    integers_[test.arguments[0]] = (*code_)[test.arguments[1]].index;
  }
}

std::optional<bool> Facts::decide(ValueId mask, int depth) const {
  if (const auto known = masks_.find(mask); known != masks_.end()) return known->second;
  if (depth == 0) return std::nullopt;
  const Instruction& test = (*code_)[mask];
  if (is_test_of_constant(test)) {
    const auto known = integers_.find(test.arguments[0]);
    if (known != integers_.end()) return known->second == (*code_)[test.arguments[1]].index;
  } else if (is_negation(test)) {
    if (const std::optional<bool> opposite = decide(test.arguments[0], depth - 1)) return !*opposite;
  } else if (test.op == Op::bit_and || test.op == Op::bit_or) {
    const bool decisive = test.op == Op::bit_or;
    const std::optional<bool> a = decide(test.arguments[0], depth - 1),
                              b = decide(test.arguments[1], depth - 1);
    if (a == decisive || b == decisive) return decisive;
    if (a && b) return !decisive;
  }
  return std::nullopt;
}

bool Facts::is_negation(const Instruction& mask) const {
  if (mask.op != Op::bit_xor) return false;
  const Instruction& other = (*code_)[mask.arguments[1]];
  return other.op == Op::constant && other.index != 0;
}

bool Facts::is_test_of_constant(const Instruction& mask) const {
  if (mask.op != Op::equal) return false;
  const Instruction& other = (*code_)[mask.arguments[1]];
  return other.op == Op::constant && other.type == Type::integer;
}

}  // namespace sparkjit::ir
