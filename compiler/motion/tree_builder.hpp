#pragma once

#include <functional>
#include <map>

#include "datum.hpp"
#include "motion.hpp"

namespace sparkjit::motion {

constexpr Operand number(float value) { return {Kind::number, false, std::bit_cast<Word>(value)}; }
constexpr Operand integer(Word value) { return {Kind::integer, false, value}; }
constexpr Operand name(NameId value) { return {Kind::name, false, value}; }
constexpr Operand flag(bool value) { return {Kind::flag, false, value}; }

/// Writes nodes into the sequence that is open, folding constants as it goes. What it computes never
/// changes, so an operand may be used any time later; only `variable` and its kin can be assigned.
class TreeBuilder {
 public:
  /// `form` is the user's form that is being expanded, at any time.
  explicit TreeBuilder(const Datum* const& form) : form_(form) {}

  using Emitter = std::function<void()>;
  /// Emits a test, and returns whether to go on.
  using Test = std::function<Operand()>;

  Operand compute(Op op, Kind kind, std::vector<Operand> operands, std::uint32_t index = 0);
  Operand add(Operand a, Operand b) { return compute(Op::add, a.kind, {a, b}); }
  Operand subtract(Operand a, Operand b) { return compute(Op::subtract, a.kind, {a, b}); }
  Operand multiply(Operand a, Operand b) { return compute(Op::multiply, a.kind, {a, b}); }
  Operand divide(Operand a, Operand b) { return compute(Op::divide, a.kind, {a, b}); }
  Operand less(Operand a, Operand b) { return compute(Op::less, Kind::flag, {a, b}); }
  Operand equal(Operand a, Operand b) { return compute(Op::equal, Kind::flag, {a, b}); }
  Operand both(Operand a, Operand b) { return compute(Op::both, Kind::flag, {a, b}); }
  Operand either(Operand a, Operand b) { return compute(Op::either, Kind::flag, {a, b}); }
  Operand opposite(Operand a) { return compute(Op::opposite, Kind::flag, {a}); }
  Operand select(Operand test, Operand a, Operand b) { return compute(Op::select, a.kind, {test, a, b}); }
  Operand to_number(Operand a) { return compute(Op::to_number, Kind::number, {a}); }
  Operand lookup(std::uint32_t table, Operand index, Kind kind) {
    return compute(Op::lookup, kind, {index}, table);
  }

  /// Floored, and saturated. A step from an integer, as in `(+ frame 1)`, never goes through a float.
  Operand to_whole(Operand value);

  Operand variable(Operand start);
  Operand lifelong(Kind kind) { return new_slot(kind, Life::lifelong); }
  Operand new_slot(Kind kind, Life life = Life::run);
  /// A variable's value now.
  Operand read(Operand variable) { return this->variable(variable); }
  void assign(Operand variable, Operand value) {
    emit({.kind = NodeKind::assign, .slot = variable.value, .operands = {value}});
  }

  void emit(Node node);
  /// Returns what `emitter` emits, as a sequence.
  Node collect(const Emitter& emitter);
  /// Adds to the end of a sequence.
  void emit_into(Node& sequence, const Emitter& emitter);
  void splice(Node sequence);

  void branch(Operand test, Node if_true, Node if_false = {});
  void when(Operand test, const Emitter& body) { branch(test, collect(body)); }
  void each(Operand count, const std::function<void(Operand index)>& body);
  void sustain(bool repeats, const Test& step_test, const Test& round_test, const Emitter& body);
  void wait_forever();

  const Node& open_sequence() const { return *open_; }
  Code& code() { return code_; }
  std::size_t size() const { return size_; }

  /// Once the code is analysed: the form that made each wait, and then each kept slot. Some are null.
  std::vector<const Datum*> take_state_owners();

 private:
  const Datum* const& form_;
  std::vector<const Datum*> slot_owners_,
      sustain_owners_;  // Until they are taken, a sustain's `index` is into these.
  Code code_;
  Node* open_ = &code_.body;
  std::size_t size_ = 0;
  std::map<Operand, std::pair<Operand, Word>> offsets_;  // Numbers that are an integer plus a small constant.
};

/// The slots that a routine reads and does not make itself.
std::vector<Operand> free_slots(const Routine& routine, std::span<const Operand> parameters);

inline Operand always() { return flag(true); }

}  // namespace sparkjit::motion
