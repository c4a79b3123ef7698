#include "invariants.hpp"

#include <map>
#include <set>

#include "rewriter.hpp"

namespace sparkjit::ir {
namespace {

/// Emits what stays the same from run to run, and returns the copies. Equal values get one copy.
std::vector<std::optional<Value>> copy_invariants(const Function& function, Builder& builder) {
  // Between runs the runtime itself changes `first_step`, and integers such as `tick`, in a block that counts
  // as unchanged.
  std::set<ColumnId> changing{column::first_step};
  for (const Instruction& store : function.code) {
    if (store.op == Op::store) changing.insert(store.index);
  }
  std::vector<std::optional<Value>> copies;
  for (Instruction instruction : function.code) {
    bool stays = instruction.op == Op::constant || is_arithmetic(instruction.op) ||
                 (instruction.op == Op::load && instruction.type == Type::real &&
                  !changing.contains(instruction.index));
    for (ValueId& input : std::span(instruction.arguments).first(info(instruction.op).arguments)) {
      stays = stays && copies[input];
      if (stays) input = copies[input]->id;
    }
    copies.push_back(stays ? std::optional(builder.emit(instruction)) : std::nullopt);
  }
  return copies;
}

}  // namespace

Function keep_invariants(const Function& function, ColumnId first, std::uint32_t count) {
  Rewriter rewriter(function);
  Builder& builder = rewriter.builder;
  const Value is_changed = !builder.unchanged();
  std::vector<Value> before, kept;
  while (before.size() < count) before.push_back(builder.load(first + before.size()));

  builder.apply(Op::skip, Type::none, {is_changed});
  const std::vector<std::optional<Value>> copies = copy_invariants(function, builder);
  std::map<ValueId, std::size_t> places;  // By copy.
  const std::vector<bool> is_rare = find_rare(function);
  for (ValueId id = 0; id < copies.size() && kept.size() < count; ++id) {
    const std::optional<Value>& copy = copies[id];
    if (function.code[id].op == Op::truncate && copy && !is_rare[id] &&
        places.try_emplace(copy->id, kept.size()).second)
      kept.push_back(select(is_changed, *copy, before[kept.size()]));
  }
  if (kept.empty()) return function;
  builder.emit({.op = Op::end_skip});
  for (std::size_t n = 0; n < kept.size(); ++n)
    kept[n] = builder.apply(Op::merge, Type::integer, {before[n], kept[n]});

  rewriter.copy([&](ValueId id, const Instruction& instruction) {
    const auto place = copies[id] ? places.find(copies[id]->id) : places.end();
    return place != places.end() ? kept[place->second] : builder.emit(instruction);
  });
  for (std::size_t n = 0; n < kept.size(); ++n) builder.store(first + n, kept[n]);
  return builder.finish();
}

}  // namespace sparkjit::ir
