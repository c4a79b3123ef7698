#include "tree_builder.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace sparkjit::motion {
namespace {

std::optional<Operand> fold(Op op, Kind kind, const std::vector<Operand>& operands) {
  if (op > Op::truncate) return std::nullopt;
  if (std::ranges::none_of(operands, &Operand::is_slot)) {
    std::vector<Word> values(operands.size());
    std::ranges::transform(operands, values.begin(), &Operand::value);
    return Operand{kind, false, evaluate(op, operands[0].kind, values)};
  }
  if (op == Op::select && !operands[0].is_slot) return operands[operands[0].is(1) ? 1 : 2];
  if (op == Op::select && operands[1] == operands[2]) return operands[1];
  for (std::size_t n = 0; n < 2 && (op == Op::both || op == Op::either); ++n) {
    if (!operands[n].is_slot) return operands[operands[n].is(op == Op::both ? 1 : 0) ? 1 - n : n];
  }
  return std::nullopt;
}

void gather_slots(const Node& node, std::set<Operand>& read, std::set<SlotId>& made) {
  read.insert(node.operands.begin(), node.operands.end());
  if (node.kind == NodeKind::define || node.kind == NodeKind::each) made.insert(node.slot);
  for (const Node& child : node.children) gather_slots(child, read, made);
}

}  // namespace

Operand TreeBuilder::compute(Op op, Kind kind, std::vector<Operand> operands, std::uint32_t index) {
  if (const std::optional<Operand> folded = fold(op, kind, operands)) return *folded;
  const Operand result = new_slot(kind);
  if (op == Op::to_number) offsets_[result] = {operands[0], 0};
  if ((op == Op::add || op == Op::subtract) && offsets_.contains(operands[0]) && !operands[1].is_slot) {
    const float step = float_of(operands[1].value) * (op == Op::add ? 1.0F : -1.0F);
    const auto [whole, offset] = offsets_[operands[0]];
    if (offset == 0 && std::abs(step) <= 0x1p16F && std::floor(step) == step)
      offsets_[result] = {whole, to_int(step)};
  }
  emit({.kind = NodeKind::define,
        .op = op,
        .slot = result.value,
        .index = index,
        .operands = std::move(operands)});
  return result;
}

Operand TreeBuilder::to_whole(Operand value) {
  if (const auto known = offsets_.find(value); known != offsets_.end())
    return add(known->second.first, integer(known->second.second));
  return compute(Op::to_integer, Kind::integer, {compute(Op::floor, Kind::number, {value})});
}

Operand TreeBuilder::variable(Operand start) {
  const Operand result = new_slot(start.kind);
  emit({.kind = NodeKind::define, .slot = result.value, .operands = {start}});
  return result;
}

std::vector<const Datum*> TreeBuilder::take_state_owners() {
  std::vector<const Datum*> owners;
  const std::function<void(Node&)> visit = [&](Node& node) {
    if (node.kind == NodeKind::sustain && node.repeats) owners.push_back(sustain_owners_[node.index]);
    // Programs that differ only in their text share code.
    if (node.kind == NodeKind::sustain) node.index = 0;
    std::ranges::for_each(node.children, visit);
  };
  visit(code_.body);
  for (const SlotId id : code_.kept_slots) owners.push_back(slot_owners_[id]);
  return owners;
}

Operand TreeBuilder::new_slot(Kind kind, Life life) {
  slot_owners_.push_back(form_);
  code_.slots.push_back({kind, life});
  return {kind, true, static_cast<SlotId>(code_.slots.size() - 1)};
}

void TreeBuilder::emit(Node node) {
  size_ += node.kind == NodeKind::define && node.op == Op::copy ? 0 : 1;
  open_->children.push_back(std::move(node));
}

Node TreeBuilder::collect(const Emitter& emitter) {
  Node sequence;
  emit_into(sequence, emitter);
  return sequence;
}

void TreeBuilder::emit_into(Node& sequence, const Emitter& emitter) {
  Node* const outer = std::exchange(open_, &sequence);
  emitter();
  open_ = outer;
}

void TreeBuilder::splice(Node sequence) {
  std::ranges::move(sequence.children, std::back_inserter(open_->children));
}

void TreeBuilder::branch(Operand test, Node if_true, Node if_false) {
  if (!test.is_slot) return splice(std::move(test.is(1) ? if_true : if_false));
  if (if_true.children.empty() && if_false.children.empty()) return;
  Node node{.kind = NodeKind::branch, .operands = {test}};
  node.children.push_back(std::move(if_true));
  node.children.push_back(std::move(if_false));
  emit(std::move(node));
}

void TreeBuilder::each(Operand count, const std::function<void(Operand)>& body) {
  const Operand index = new_slot(Kind::integer);
  Node node{.kind = NodeKind::each, .slot = index.value, .operands = {count}};
  node.children.push_back(collect([&] { body(index); }));
  emit(std::move(node));
}

void TreeBuilder::sustain(bool repeats, const Test& step_test, const Test& round_test, const Emitter& body) {
  Node node{.kind = NodeKind::sustain,
            .repeats = repeats,
            .index = static_cast<std::uint32_t>(sustain_owners_.size())};
  sustain_owners_.push_back(form_);
  for (const Test* test : {&step_test, &round_test}) {
    node.children.push_back(collect([&] { node.operands.push_back((*test)()); }));
  }
  node.children.push_back(collect(body));
  emit(std::move(node));
}

void TreeBuilder::wait_forever() {
  sustain(true, always, always, [] {});
}

std::vector<Operand> free_slots(const Routine& routine, std::span<const Operand> parameters) {
  std::set<Operand> read(routine.results.begin(), routine.results.end());
  std::set<SlotId> made;
  for (const Operand& parameter : parameters) made.insert(parameter.value);
  gather_slots(routine.body, read, made);
  std::erase_if(read,
                [&](const Operand& operand) { return !operand.is_slot || made.contains(operand.value); });
  return {read.begin(), read.end()};
}

}  // namespace sparkjit::motion
