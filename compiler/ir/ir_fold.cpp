#include "ir_fold.hpp"

#include <algorithm>

#include "ir_operations.hpp"

namespace sparkjit::ir {
namespace {

/// A constant mask is 0 or 1.
Word evaluate(const Instruction& instruction, Value a, Value b) {
  Word bits = 0;
  visit_operation(instruction.op, a.type() == Type::real,
                  [&](auto compute) { bits = compute(*a.constant(), *b.constant(), 0); });
  if (instruction.type == Type::mask) return bits & 1;
  const bool is_arithmetic = instruction.type == Type::real && instruction.op != Op::reinterpret;
  return is_arithmetic ? sparkjit::bits_of(flush_denormal(sparkjit::float_of(bits))) : bits;
}

bool commutes(Op op) {
  return op == Op::add || op == Op::mul || op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor ||
         op == Op::equal;
}

/// For integers and masks, with a constant on the right.
std::optional<Value> fold_identity(Op op, Value a, Value b) {
  const Word constant = *b.constant();
  const Word all = a.type() == Type::mask ? 1 : UINT32_MAX;
  const Instruction inner = (*a.builder)[a.id];
  const Value inner_left{a.builder, inner.arguments[0]}, inner_right{a.builder, inner.arguments[1]};
  if (commutes(op) && op != Op::equal && inner.op == op && inner_right.constant()) {
    return a.builder->apply(op, a.type(), {inner_left, a.builder->apply(op, a.type(), {inner_right, b})});
  }
  switch (op) {
    case Op::sub: return a + (0U - constant);
    case Op::add:
    case Op::bit_xor:
    case Op::shift_left:
    case Op::shift_right: return constant == 0 ? std::optional(a) : std::nullopt;
    case Op::mul: return constant == 1 ? std::optional(a) : constant == 0 ? std::optional(b) : std::nullopt;
    case Op::bit_and:
      return constant == all ? std::optional(a) : constant == 0 ? std::optional(b) : std::nullopt;
    case Op::bit_or:
      return constant == 0 ? std::optional(a) : constant == all ? std::optional(b) : std::nullopt;
    default: return std::nullopt;
  }
}

std::optional<Value> fold_select(Value lanes, Value if_true, Value if_false) {
  if (lanes.constant()) return lanes.is_never() ? if_false : if_true;
  if (if_true.is(if_false)) return if_true;
  Builder& builder = *lanes.builder;
  const Instruction condition = builder[lanes.id];
  if (condition.op == Op::bit_xor && Value{&builder, condition.arguments[1]}.constant()) {
    return select(Value{&builder, condition.arguments[0]}, if_false, if_true);
  }
  // Two writes under one mask: the lanes that take a side here took the same side there.
  for (const std::size_t side : {1, 2}) {
    const Instruction inner = builder[(side == 1 ? if_true : if_false).id];
    if (inner.op != Op::select || inner.arguments[0] != lanes.id) continue;
    const Value taken{&builder, inner.arguments[side]};
    return side == 1 ? select(lanes, taken, if_false) : select(lanes, if_true, taken);
  }
  return std::nullopt;
}

/// A frame is smaller in size than its count of frames, unless that is 0.
bool is_reduced_frame(Value value, int depth = 4) {
  const Instruction& instruction = (*value.builder)[value.id];
  const auto is_reduced = [&](std::size_t n) {
    return is_reduced_frame({value.builder, instruction.arguments[n]}, depth - 1);
  };
  if (instruction.op == Op::select) return depth > 0 && is_reduced(1) && is_reduced(2);
  return instruction.op == Op::wrap || ((instruction.op == Op::load || instruction.op == Op::array) &&
                                        instruction.index == column::of(property::frame));
}

/// A step of one from a reduced frame can only land on the count itself.
std::optional<Value> fold_wrap(Value frame, Value frames) {
  Builder& builder = *frame.builder;
  const Instruction sum = builder[frame.id];
  if (sum.op != Op::add || !is_reduced_frame({&builder, sum.arguments[0]})) return std::nullopt;
  const std::optional<Word> step = Value{&builder, sum.arguments[1]}.constant();
  if (step != 1U && step != ~0U) return std::nullopt;
  return select(frame == frames * *step, builder.integer(0), frame);
}

/// Scaling a converted integer by a power of two is exact, so it can join the next factor.
std::optional<Value> fold_scaling(Value a, Value b) {
  Builder& builder = *a.builder;
  if (b.constant() == sparkjit::bits_of(1.0F)) return a;
  const Instruction inner = builder[a.id];
  if (!b.constant() || inner.op != Op::mul || builder[inner.arguments[0]].op != Op::to_float)
    return std::nullopt;
  if (Value{&builder, inner.arguments[1]}.constant() != sparkjit::bits_of(0x1p-24F)) return std::nullopt;
  const float factor = sparkjit::float_of(*b.constant()) * 0x1p-24F;
  return std::isnormal(factor) ? std::optional(Value{&builder, inner.arguments[0]} * factor) : std::nullopt;
}

/// Drag in still air is `a * (0 - b) + 0`. Adding 0 hides the one way in which `0 - b` is not `-b`.
std::optional<Value> fold_negation(Value a, Value b, Value c) {
  Builder& builder = *a.builder;
  const Instruction inner = builder[b.id];
  if (c.constant() != 0U || inner.op != Op::sub || Value{&builder, inner.arguments[0]}.constant() != 0U)
    return std::nullopt;
  return fused(0.0F - a, Value{&builder, inner.arguments[1]}, c);
}

}  // namespace

std::optional<Value> fold(Builder& builder, const Instruction& instruction) {
  const Op op = instruction.op;
  const std::span<const ValueId> inputs = instruction.inputs();
  if (inputs.empty() || op == Op::lookup || op == Op::quotient || op == Op::phase) return std::nullopt;
  const Value a{&builder, inputs.front()}, b{&builder, inputs.back()};
  if (op == Op::select) return fold_select(a, {&builder, inputs[1]}, b);
  if (op == Op::fused) return fold_negation(a, {&builder, inputs[1]}, b);

  if (a.constant() && b.constant())
    return builder.emit({.op = Op::constant, .type = instruction.type, .index = evaluate(instruction, a, b)});
  if (op == Op::reinterpret) {
    if (a.type() == instruction.type) return a;
    if (builder[a.id].op == Op::reinterpret) return Value{&builder, builder[a.id].arguments[0]};
  }
  if (inputs.size() == 1) return std::nullopt;
  if (commutes(op) && a.constant()) return builder.apply(op, instruction.type, {b, a});
  if (a.type() == Type::real) return op == Op::mul ? fold_scaling(a, b) : std::nullopt;
  if (op == Op::wrap) return fold_wrap(a, b);
  if (a.is(b) && (op == Op::bit_and || op == Op::bit_or)) return a;
  return b.constant() ? fold_identity(op, a, b) : std::nullopt;
}

}  // namespace sparkjit::ir
