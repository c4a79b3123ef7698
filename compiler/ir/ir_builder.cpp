#include "ir_builder.hpp"

#include "ir_fold.hpp"

namespace sparkjit::ir {
namespace {

Value binary(Op op, Value a, Value b) { return a.builder->apply(op, a.type(), {a, b}); }
Value compare(Op op, Value a, Value b) { return a.builder->apply(op, Type::mask, {a, b}); }
Value unary(Op op, Type type, Value value) { return value.builder->apply(op, type, {value}); }

bool is_reusable(Op op) {
  return !info(op).has_effect && op != Op::skip && op != Op::end_skip && op != Op::merge && op != Op::carry &&
         op != Op::next;
}

}  // namespace

Type Value::type() const { return (*builder)[id].type; }

std::optional<Word> Value::constant() const {
  const Instruction& instruction = (*builder)[id];
  return instruction.op == Op::constant ? std::optional(instruction.index) : std::nullopt;
}

Value Builder::real(float value) {
  return emit({.op = Op::constant, .type = Type::real, .index = sparkjit::bits_of(flush_denormal(value))});
}

Value Builder::lookup(std::uint32_t table, Value index, Type type) {
  return apply(Op::lookup, type, {index}, table);
}

Value Builder::operand(Value program, std::uint32_t n) {
  return lookup(table::operand_names, lookup(table::first_operand, program) + n);
}

std::size_t Builder::Hash::operator()(const Instruction& instruction) const noexcept {
  std::size_t hash = static_cast<std::size_t>(instruction.op) + (std::size_t{instruction.index} << 8U);
  for (const ValueId argument : instruction.arguments) hash = hash * 1'000'003 + argument;
  return hash;
}

void Builder::store(ColumnId id, Value value) {
  const Instruction& source = (*this)[value.id];
  if (source.op != Op::load || source.index != id) apply(Op::store, Type::none, {value}, id);
}

void Builder::mark(Value lanes) { apply(Op::mark, Type::none, {lanes}, function_.marks++); }

void Builder::push(QueueKind kind, std::uint32_t site, Value lanes, std::vector<Value> fields) {
  if (lanes.is_never()) return;
  if (open_loops_ > 0) fields.push_back(lane());
  const auto queue = static_cast<std::uint32_t>(function_.queues.size());
  function_.queues.push_back({kind, site, static_cast<std::uint32_t>(fields.size()), open_loops_ > 0});
  for (std::uint32_t slot = 0; slot < fields.size(); ++slot) {
    emit({.op = Op::field, .arguments = {fields[slot].id, lanes.id}, .index = queue, .slot = slot});
  }
  apply(Op::push, Type::none, {lanes}, queue);
}

std::vector<Value> Builder::call(std::uint32_t site, Value lanes, std::span<const Value> arguments,
                                 std::uint32_t answers) {
  std::uint32_t row = 0;
  for (const Value argument : arguments)
    emit({.op = Op::argument, .arguments = {argument.id}, .slot = row++});
  const Value made = emit({.op = Op::call, .arguments = {lanes.id}, .index = site, .slot = row + answers});
  std::vector<Value> values;
  while (values.size() < answers)
    values.push_back(emit({.op = Op::answer, .type = Type::integer, .arguments = {made.id}, .slot = row++}));
  return values;
}

Value Builder::apply(Op op, Type type, std::initializer_list<Value> arguments, std::uint32_t index) {
  Instruction instruction{.op = op, .type = type, .index = index};
  std::size_t n = 0;
  for (const Value argument : arguments) instruction.arguments[n++] = argument.id;
  return emit(instruction);
}

Value Builder::emit(const Instruction& instruction) {
  const Op op = instruction.op;
  const auto id = static_cast<ValueId>(function_.code.size());
  if (is_reusable(op)) {
    if (const std::optional<Value> folded = fold(*this, instruction)) return *folded;
    const auto [entry, is_new] = known_.try_emplace(instruction, id);
    if (!is_new) return {this, entry->second};
  } else if (op == Op::skip || op == Op::loop) {
    regions_.push_back(id);
  } else if (op == Op::end_skip || op == Op::again) {
    for (ValueId inner = regions_.back(); inner < id; ++inner) {
      if (function_.code[inner].op != Op::constant) known_.erase(function_.code[inner]);
    }
    regions_.pop_back();
  }
  open_loops_ += (op == Op::loop) - (op == Op::again);
  function_.code.push_back(instruction);
  return {this, id};
}

Function Builder::finish() {
  prune(function_);
  return std::move(function_);
}

Value operator+(Value a, Value b) { return binary(Op::add, a, b); }
Value operator-(Value a, Value b) { return binary(Op::sub, a, b); }
Value operator*(Value a, Value b) { return binary(Op::mul, a, b); }
Value operator/(Value a, Value b) { return binary(Op::div, a, b); }
Value operator&(Value a, Value b) { return binary(Op::bit_and, a, b); }
Value operator|(Value a, Value b) { return binary(Op::bit_or, a, b); }
Value operator^(Value a, Value b) { return binary(Op::bit_xor, a, b); }
Value operator<<(Value a, Value b) { return binary(Op::shift_left, a, b); }
Value operator>>(Value a, Value b) { return binary(Op::shift_right, a, b); }
Value operator==(Value a, Value b) { return compare(Op::equal, a, b); }
Value operator!=(Value a, Value b) { return !(a == b); }
Value operator<(Value a, Value b) { return compare(Op::less, a, b); }
Value operator<=(Value a, Value b) { return compare(Op::less_equal, a, b); }
Value operator>(Value a, Value b) { return b < a; }
Value operator>=(Value a, Value b) { return b <= a; }
Value operator!(Value lanes) { return lanes ^ lanes.builder->mask(true); }
Value below(Value a, Value b) { return compare(Op::below, a, b); }
Value mul_high(Value a, Value b) { return binary(Op::mul_high, a, b); }
Value wrap(Value frame, Value frames) { return binary(Op::wrap, frame, frames); }
Value fused(Value a, Value b, Value c) { return a.builder->apply(Op::fused, Type::real, {a, b, c}); }
Value quotient(Value count, Value high, Value low) {
  return count.builder->apply(Op::quotient, Type::real, {count, high, low});
}
Value phase(Value count, Value period) {
  return count.builder->apply(Op::phase, Type::real, {count, period});
}
Value sqrt(Value value) { return unary(Op::sqrt, Type::real, value); }
Value floor(Value value) { return unary(Op::floor, Type::real, value); }
Value to_float(Value value) { return unary(Op::to_float, Type::real, value); }
Value truncate(Value value) { return unary(Op::truncate, Type::integer, value); }
Value bits_of(Value value) { return unary(Op::reinterpret, Type::integer, value); }
Value float_of(Value bits) { return unary(Op::reinterpret, Type::real, bits); }

Value select(Value lanes, Value if_true, Value if_false) {
  if (if_true.type() == Type::mask && !if_true.is(if_false)) return (lanes & if_true) | ((!lanes) & if_false);
  return lanes.builder->apply(Op::select, if_true.type(), {lanes, if_true, if_false});
}

Value to_word(Value value) {
  return value.type() == Type::mask ? select(value, value.builder->integer(1), value.builder->integer(0))
                                    : bits_of(value);
}

Value clamp_size(Value value, float limit) {
  const Value high = value.builder->real(limit), low = value.builder->real(-limit);
  const Value capped = select(high < value, high, value);
  return select(capped < low, low, capped);
}

Value to_int(Value value) {
  Builder& builder = *value.builder;
  const Value low = select(value <= -0x1p31F, builder.integer(INT32_MIN), builder.integer(0));
  return select(value >= 0x1p31F, builder.integer(INT32_MAX), select(value > -0x1p31F, truncate(value), low));
}

}  // namespace sparkjit::ir
