#include "ir_variables.hpp"

namespace sparkjit::ir {

void Variables::replace(Id id, Value value) {
  if (!changes_.empty()) changes_.back().try_emplace(id, values_[id]);
  values_[id] = value;
}

Value Variables::skip_unless(Value lanes, const std::function<Value()>& body, bool is_rare) {
  if (lanes.constant()) return lanes.is_never() ? lanes : body();
  const Value none = builder_.mask(false);
  builder_.apply(Op::skip, Type::none, {lanes}, is_rare ? 1 : 0);
  changes_.emplace_back();
  const Value result = body();
  const std::map<Id, Value> changed = std::move(changes_.back());
  changes_.pop_back();
  builder_.emit({.op = Op::end_skip});
  for (const auto& [id, before] : changed) {
    const Value inside = std::exchange(values_[id], before);
    if (!inside.is(before)) replace(id, builder_.apply(Op::merge, inside.type(), {before, inside}));
  }
  return result.is(lanes) || result.is_never() ? result
                                               : builder_.apply(Op::merge, Type::mask, {none, result});
}

void Variables::loop(const std::set<Id>& carried, const std::function<Value()>& body) {
  builder_.emit({.op = Op::loop});
  std::map<Id, Value> carries;
  for (const Id id : carried)
    replace(id, carries[id] = builder_.apply(Op::carry, values_[id].type(), {values_[id]}));
  const Value again = body();
  for (const auto& [id, carry] : carries) builder_.apply(Op::next, Type::none, {carry, values_[id]});
  builder_.apply(Op::again, Type::none, {again});
}

}  // namespace sparkjit::ir
