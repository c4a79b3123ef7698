#pragma once

#include <optional>
#include <unordered_map>

#include "ir.hpp"

namespace sparkjit::ir {

class Builder;

/// A value under construction. Its operators add instructions, so that lowering reads like arithmetic.
struct Value {
  Builder* builder = nullptr;
  ValueId id = 0;

  Type type() const;
  std::optional<Word> constant() const;
  bool is(Value other) const { return id == other.id; }
  /// Whether this is a mask that is known to hold no lane.
  bool is_never() const { return constant() == Word{0}; }
};

/// Appends instructions, folding constants and reusing equal values as it goes.
class Builder {
 public:
  Builder() = default;
  /// For a new form of `source`, with the same queues and marks.
  explicit Builder(const Function& source)
      : function_{{}, source.queues, source.marks, source.mark_destroys} {}
  Value integer(Word value) { return emit({.op = Op::constant, .type = Type::integer, .index = value}); }
  Value real(float value);
  Value mask(bool value) { return emit({.op = Op::constant, .type = Type::mask, .index = value}); }

  Value load(ColumnId id, Type type = Type::integer) {
    return emit({.op = Op::load, .type = type, .index = id});
  }
  Value lane() { return emit({.op = Op::lane, .type = Type::integer}); }
  Value unchanged() { return emit({.op = Op::unchanged, .type = Type::mask}); }
  Value lookup(std::uint32_t table, Value index, Type type = Type::integer);
  Value input(std::uint32_t which, Type type = Type::integer) {
    return lookup(table::inputs, integer(which), type);
  }
  /// Operand `n` of each lane's program.
  Value operand(Value program, std::uint32_t n);

  void store(ColumnId id, Value value);
  void mark(Value lanes);
  void push(QueueKind kind, std::uint32_t site, Value lanes, std::vector<Value> fields);

  /// Returns the answers, which are junk outside `lanes`.
  std::vector<Value> call(std::uint32_t site, Value lanes, std::span<const Value> arguments,
                          std::uint32_t answers);

  Value apply(Op op, Type type, std::initializer_list<Value> arguments, std::uint32_t index = 0);
  Value emit(const Instruction& instruction);
  const Instruction& operator[](ValueId id) const { return function_.code[id]; }
  std::size_t size() const { return function_.code.size(); }
  const std::vector<Instruction>& code() const { return function_.code; }

  Function finish();

 private:
  Function function_;
  struct Hash {
    std::size_t operator()(const Instruction& instruction) const noexcept;
  };

  std::unordered_map<Instruction, ValueId, Hash> known_;
  /// Where each open skip or loop began. Its values are out of reach once it ends.
  std::vector<ValueId> regions_;
  int open_loops_ = 0;
};

// Each operator takes two values, or a value and a constant.
#define SPARKJIT_IR_BINARY(name)                                                \
  Value name(Value a, Value b);                                                 \
  inline Value name(Value a, Word b) { return name(a, a.builder->integer(b)); } \
  inline Value name(Value a, float b) { return name(a, a.builder->real(b)); }   \
  inline Value name(float a, Value b) { return name(b.builder->real(a), b); }

SPARKJIT_IR_BINARY(operator+)
SPARKJIT_IR_BINARY(operator-)
SPARKJIT_IR_BINARY(operator*)
SPARKJIT_IR_BINARY(operator/)
SPARKJIT_IR_BINARY(operator&)
SPARKJIT_IR_BINARY(operator|)
SPARKJIT_IR_BINARY(operator^)
SPARKJIT_IR_BINARY(operator<<)
SPARKJIT_IR_BINARY(operator>>)
SPARKJIT_IR_BINARY(operator==)
SPARKJIT_IR_BINARY(operator!=)
SPARKJIT_IR_BINARY(operator<)
SPARKJIT_IR_BINARY(operator<=)
SPARKJIT_IR_BINARY(operator>)
SPARKJIT_IR_BINARY(operator>=)
SPARKJIT_IR_BINARY(below)
SPARKJIT_IR_BINARY(mul_high)
#undef SPARKJIT_IR_BINARY

// These mean what their namesakes in scalar.hpp and <cmath> mean.
Value operator!(Value lanes);
Value select(Value lanes, Value if_true, Value if_false);
Value wrap(Value frame, Value frames);
Value fused(Value a, Value b, Value c);
inline Value fused(Value a, float b, Value c) { return fused(a, a.builder->real(b), c); }
inline Value fused(Value a, Value b, float c) { return fused(a, b, a.builder->real(c)); }
inline Value fused(Value a, float b, float c) { return fused(a, a.builder->real(b), c); }
Value quotient(Value count, Value high, Value low);
Value phase(Value count, Value period);
Value clamp_size(Value value, float limit);
Value sqrt(Value value);
Value floor(Value value);
Value to_float(Value value);
Value to_int(Value value);
Value bits_of(Value value);
Value float_of(Value bits);
/// The bits of a number, or 0 or 1 for a mask.
Value to_word(Value value);
/// `to_int` for a value that is known to fit.
Value truncate(Value value);

}  // namespace sparkjit::ir
