#include "ranges.hpp"

#include <algorithm>
#include <cfloat>

#include "ir_operations.hpp"

namespace sparkjit::ir {
namespace {

std::optional<Range> join(std::optional<Range> a, std::optional<Range> b) {
  if (!a || !b) return std::nullopt;
  return Range{std::min(a->low, b->low), std::max(a->high, b->high)};
}

/// These operations are monotonic in each argument, rounding included, so the extremes are at the corners.
std::optional<Range> at_corners(Op op, Type type, Range a, Range b) {
  std::optional<Range> result;
  for (const double x : {a.low, a.high}) {
    for (const double y : {b.low, b.high}) {
      double value = op == Op::add ? x + y : op == Op::sub ? x - y : x * y;
      if (type == Type::real) {
        visit_operation(op, true, [&](auto compute) {
          value = flush_denormal(sparkjit::float_of(compute(sparkjit::bits_of(static_cast<float>(x)),
                                                            sparkjit::bits_of(static_cast<float>(y)), 0)));
        });
      }
      result = join(result.value_or(Range{value, value}), Range{value, value});
    }
  }
  const bool fits =
      type == Type::real ? result->is_within(-FLT_MAX, FLT_MAX) : result->is_within(INT32_MIN, INT32_MAX);
  return fits ? result : std::nullopt;
}

}  // namespace

std::optional<Range> Ranges::of(ValueId id) {
  while (known_.size() <= id) known_.push_back(find(code_[known_.size()]));
  return known_[id];
}

std::optional<bool> Ranges::decide(const Instruction& comparison) {
  const Op op = comparison.op;
  if (op != Op::less && op != Op::less_equal && op != Op::equal && op != Op::below) return std::nullopt;
  const std::optional<Range> a = of(comparison.arguments[0]), b = of(comparison.arguments[1]);
  if (!a || !b || (op == Op::below && std::min(a->low, b->low) < 0)) return std::nullopt;
  if (a->high < b->low) return op != Op::equal;
  return a->low > b->high ? std::optional(false) : std::nullopt;
}

std::optional<Range> Ranges::find(const Instruction& instruction) const {
  const Op op = instruction.op;
  if (op == Op::constant && instruction.type != Type::mask) {
    const double value = ColumnView{.base = instruction.index, .is_float = instruction.type == Type::real}[0];
    const bool is_ordinary = instruction.type == Type::integer || value == 0 ||
                             std::isnormal(sparkjit::float_of(instruction.index));
    return is_ordinary ? std::optional(Range{value, value}) : std::nullopt;
  }
  if (op == Op::array)
    return encodings_[instruction.index] == Encoding::narrow ? std::optional(Range{0, UINT8_MAX})
                                                             : std::nullopt;
  if (op == Op::select) return join(of_arm(instruction, true), of_arm(instruction, false));
  if (op == Op::shift_right || op == Op::bit_and) return of_bits(instruction);
  if (instruction.inputs().empty()) return std::nullopt;

  const std::optional<Range> a = known_[instruction.inputs().front()],
                             b = known_[instruction.inputs().back()];
  if (!a || !b) return std::nullopt;
  if (op == Op::merge) return join(a, b);
  if (op == Op::add || op == Op::sub || op == Op::mul) return at_corners(op, instruction.type, *a, *b);
  if (op == Op::floor) return Range{std::floor(a->low), std::floor(a->high)};
  if (op == Op::to_float) return Range{static_cast<float>(a->low), static_cast<float>(a->high)};
  if (op == Op::truncate && a->is_within(INT32_MIN, INT32_MAX))
    return Range{std::trunc(a->low), std::trunc(a->high)};
  return std::nullopt;
}

std::optional<Range> Ranges::of_bits(const Instruction& instruction) const {
  const std::optional<Range> a = known_[instruction.arguments[0]], b = known_[instruction.arguments[1]];
  if (!b || b->low < 0) return std::nullopt;
  if (instruction.op == Op::bit_and) return Range{0, b->high};
  if (b->low < 1 || b->high > 31) return std::nullopt;
  const Word most = a && a->low >= 0 ? static_cast<Word>(a->high) : UINT32_MAX;
  return Range{0, static_cast<double>(most >> static_cast<Word>(b->low))};
}

/// A count that goes down only while it is above some bound does not pass that.
std::optional<Range> Ranges::of_arm(const Instruction& select, bool is_true) const {
  const ValueId id = select.arguments[is_true ? 1 : 2];
  const Instruction &test = code_[select.arguments[0]], &arm = code_[id];
  const bool is_guarded_step = is_true && test.op == Op::less && arm.op == Op::add &&
                               arm.type == Type::integer && arm.arguments[0] == test.arguments[1];
  if (!is_guarded_step || !known_[id] || !known_[test.arguments[0]]) return known_[id];
  const double least = known_[test.arguments[0]]->low + 1 + known_[arm.arguments[1]]->low;
  return Range{std::clamp(least, known_[id]->low, known_[id]->high), known_[id]->high};
}

}  // namespace sparkjit::ir
