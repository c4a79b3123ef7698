#include <algorithm>

#include "motion.hpp"

namespace sparkjit::motion {
namespace {

bool writes_only_its_slot(const Node& node) {
  return node.kind == NodeKind::define || node.kind == NodeKind::assign;
}

/// Words make slots in case a program wants them, such as the clock behind `progress`. This removes those
/// that no effect depends on, so that they cost neither time nor a column.
class DeadCode {
 public:
  explicit DeadCode(Code& code) : sources_(code.slots.size()), needed_(code.slots.size()) {
    std::vector<Node*> roots{&code.before, &code.body, &code.after};
    need(code.pushes);
    for (Routine& routine : code.routines) {
      roots.push_back(&routine.body);
      need(routine.results);
    }
    for (const Node* root : roots) gather(*root);
    while (!pending_.empty()) {
      const SlotId slot = pending_.back();
      pending_.pop_back();
      if (needed_[slot]) continue;
      needed_[slot] = true;
      for (const Node* source : sources_[slot]) need(source->operands);
    }
    for (Node* root : roots) sweep(*root);
  }

 private:
  void need(const std::vector<Operand>& operands) {
    for (const Operand& operand : operands) {
      if (operand.is_slot) pending_.push_back(operand.value);
    }
  }

  void gather(const Node& node) {
    if (writes_only_its_slot(node)) {
      sources_[node.slot].push_back(&node);
    } else {
      need(node.operands);
    }
    for (const Node& child : node.children) gather(child);
  }

  void sweep(Node& node) {
    std::erase_if(node.children,
                  [&](const Node& child) { return writes_only_its_slot(child) && !needed_[child.slot]; });
    for (Node& child : node.children) sweep(child);
  }

  std::vector<std::vector<const Node*>> sources_;
  std::vector<bool> needed_;
  std::vector<SlotId> pending_;
};

void number_waits(Node& node, std::uint32_t& waits) {
  node.waits.first = waits;
  waits += node.kind == NodeKind::sustain && node.repeats ? 1 : 0;
  for (Node& child : node.children) number_waits(child, waits);
  node.waits.end = waits;
}

/// A slot outlives a run if a wait may come between its definition and a use. The text's order decides:
/// the epoch changes at the edges of every node that waits and is not merely a sequence or a branch.
class Lifetimes {
 public:
  explicit Lifetimes(Code& code) : slots_(code.slots), births_(slots_.size()), used_(slots_.size()) {
    walk(code.before);
    walk(code.after);
    // What `before` defines is made afresh in each run.
    std::ranges::fill(births_, std::nullopt);
    walk(code.body);
    for (SlotId id = 0; id < slots_.size(); ++id) {
      if (!used_[id]) slots_[id].life = Life::run;
      if (slots_[id].life == Life::run) continue;
      slots_[id].kept = code.kept_slots.size();
      code.kept_slots.push_back(id);
    }
  }

 private:
  struct Birth {
    std::uint32_t epoch, position, wait;
  };

  /// A node that may go back to its start or run its parts side by side, and the slots that must last
  /// to its end.
  struct Span {
    std::uint32_t position;
    std::vector<SlotId> outlasting;
  };

  void walk(Node& node) {
    node.position = ++position_;
    const bool spans = node.waits.any() && node.kind != NodeKind::sequence && node.kind != NodeKind::branch;
    if (spans) {
      ++epoch_;
      spans_.push_back({position_});
    }
    if (node.waits.any()) wait_ = node.waits.first + (node.repeats ? 1 : 0);
    const bool tests_first = node.kind == NodeKind::loop || node.kind == NodeKind::sustain;
    if (!tests_first) std::ranges::for_each(node.operands, [&](const Operand& operand) { use(operand); });
    if (node.kind == NodeKind::assign) use({.is_slot = true, .value = node.slot});
    if (node.kind == NodeKind::define) births_[node.slot] = Birth{epoch_, position_, wait_};

    for (std::size_t n = 0; n < node.children.size(); ++n) {
      walk(node.children[n]);
      if (node.kind == NodeKind::loop && n == loop_part::test) use(node.operands[0]);
      if (node.kind == NodeKind::sustain && n != sustain_part::body) use(node.operands[n]);
    }
    if (!spans) return;
    ++epoch_;
    ++position_;
    for (const SlotId id : spans_.back().outlasting) extend(id);
    spans_.pop_back();
  }

  void use(const Operand& operand) {
    if (!operand.is_slot) return;
    const SlotId id = operand.value;
    used_[id] = true;
    if (!births_[id] || births_[id]->epoch == epoch_) return;
    slots_[id].life = Life::waits;
    extend(id);
    const auto outermost = std::ranges::upper_bound(spans_, births_[id]->position, {}, &Span::position);
    if (outermost != spans_.end()) outermost->outlasting.push_back(id);
  }

  void extend(SlotId id) {
    slots_[id].waits = {births_[id]->wait, wait_};
    slots_[id].last_position = position_;
  }

  std::vector<Slot>& slots_;
  std::vector<std::optional<Birth>> births_;
  std::vector<bool> used_;
  std::vector<Span> spans_;
  std::uint32_t epoch_ = 0, position_ = 0, wait_ = 0;
};

bool reaches_other_sprites(const Node& node) {
  const bool reads = node.kind == NodeKind::define && (node.op == Op::seen || node.op == Op::alive);
  return reads || node.kind == NodeKind::spawn || std::ranges::any_of(node.children, reaches_other_sprites);
}

/// Whether a run visits no more nodes than are left.
bool is_short(const Node& node, int& nodes_left) {
  const bool spins = node.kind == NodeKind::each ||
                     (node.kind == NodeKind::loop && may_pass(node.children[loop_part::body]));
  --nodes_left;
  return nodes_left >= 0 && !spins &&
         std::ranges::all_of(node.children, [&](const Node& child) { return is_short(child, nodes_left); });
}

}  // namespace

void analyse(Code& code) {
  const DeadCode swept(code);
  std::uint32_t waits = 0;
  number_waits(code.body, waits);
  const Lifetimes measured(code);
  if (code.first_unheard && code.slots[*code.first_unheard].life == Life::run) code.first_unheard.reset();
  int nodes_left = 256;
  code.is_light = std::ranges::all_of(
      std::array{&code.before, &code.body, &code.after},
      [&](const Node* root) { return is_short(*root, nodes_left) && !reaches_other_sprites(*root); });
}

}  // namespace sparkjit::motion
