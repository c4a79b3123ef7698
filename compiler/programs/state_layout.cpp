#include "state_layout.hpp"

#include <algorithm>

namespace sparkjit::motion {

namespace {

constexpr std::uint32_t most_spare_locals = 2;

std::uint32_t count_definitions(const Node& node, bool (*counts)(const Node&)) {
  std::uint32_t count = node.kind == NodeKind::define && counts(node) ? 1 : 0;
  for (const Node& child : node.children) count += count_definitions(child, counts);
  return count;
}

/// One for each wait whose length may come from a variable of the sprite.
std::uint32_t count_spare_locals(const Node& body) {
  const auto reads_variable = [](const Node& node) {
    return node.op == Op::property && node.index > property::instance;
  };
  if (count_definitions(body, reads_variable) == 0) return 0;
  return std::min(most_spare_locals,
                  count_definitions(body, [](const Node& node) { return node.op == Op::truncate; }));
}

}  // namespace

/// The locals that one thread may use.
struct StateLayout::Pool {
  std::vector<std::uint32_t> free;
  std::multimap<std::uint32_t, std::uint32_t> busy;  // By the position of their last use.
};

StateLayout::StateLayout(const Code& code)
    : code_(code), wait_threads_(code.body.waits.end), slot_locals_(code.kept_slots.size()) {
  for (const SlotId id : code.kept_slots) {
    if (code.slots[id].life != Life::lifelong) continue;
    slot_locals_[code.slots[id].kept] = locals();
    uses_.push_back(Use::any);
  }
  Pool pool;
  allocate(code.body, 0, pool);
  spare_locals_ = count_spare_locals(code.body);
  uses_.insert(uses_.end(), spare_locals_, Use::small);
  if (!only_defines(code.before) || !only_defines(code.after)) return;
  idle_points_.assign(ended() + 1, busy);
  idle_points_.back() = endless;
  find_idle_points(code.body);
}

bool StateLayout::only_defines(const Node& node) const {
  if (node.kind == NodeKind::define) return code_.slots[node.slot].life == Life::run;
  return node.kind == NodeKind::sequence &&
         std::ranges::all_of(node.children, [&](const Node& child) { return only_defines(child); });
}

/// Anything inside a sustain, a `par` or a `race` has company that may act in any run.
void StateLayout::find_idle_points(const Node& node) {
  if (node.kind == NodeKind::par || node.kind == NodeKind::race) return;
  if (node.kind != NodeKind::sustain) {
    for (const Node& child : node.children) find_idle_points(child);
    return;
  }
  if (!node.repeats || !only_defines(node.children[sustain_part::round_test]) ||
      !only_defines(node.children[sustain_part::body]))
    return;
  const std::vector<Node>& test = node.children[sustain_part::step_test].children;
  const Operand goes_on = node.operands[sustain_part::step_test];
  if (test.empty() && goes_on.is(1)) idle_points_[node.waits.first + 1] = endless;
  if (test.size() == 1 && test[0].kind == NodeKind::define && test[0].op == Op::count_down &&
      goes_on.is_slot && goes_on.value == test[0].slot)
    idle_points_[node.waits.first + 1] = local_of(code_.slots[test[0].operands[0].value]);
}

StateLayout::Use StateLayout::use_of(const Slot& slot) {
  return slot.counts_runs                                        ? Use::counter
         : slot.kind == Kind::flag || slot.kind == Kind::integer ? Use::small
                                                                 : Use::any;
}

std::uint32_t StateLayout::take_local(Pool& pool, Use use) {
  const auto fitting = std::ranges::find(pool.free, use, [&](std::uint32_t local) { return uses_[local]; });
  if (fitting == pool.free.end()) {
    uses_.push_back(use);
    return locals() - 1;
  }
  const std::uint32_t local = *fitting;
  pool.free.erase(fitting);
  return local;
}

void StateLayout::allocate(const Node& node, std::uint32_t thread, Pool& pool) {
  for (; !pool.busy.empty() && pool.busy.begin()->first < node.position; pool.busy.erase(pool.busy.begin())) {
    pool.free.push_back(pool.busy.begin()->second);
  }
  if (node.kind == NodeKind::define && code_.slots[node.slot].life == Life::waits) {
    const Slot& slot = code_.slots[node.slot];
    pool.busy.emplace(slot.last_position, slot_locals_[slot.kept] = take_local(pool, use_of(slot)));
  }
  if (node.repeats) wait_threads_[node.waits.first] = thread;
  if (node.kind == NodeKind::par || node.kind == NodeKind::race) return allocate_branches(node, thread, pool);
  for (const Node& child : node.children) allocate(child, thread, pool);
}

/// Branches are live together, so what one has used is free again only when all have ended.
void StateLayout::allocate_branches(const Node& node, std::uint32_t thread, Pool& pool) {
  std::vector<std::uint32_t> used;
  for (const Node& branch : node.children) {
    if (!branch.waits.any()) continue;
    const std::uint32_t own = branch_threads_[branch.position] = threads_.size();
    threads_.push_back({take_local(pool, Use::small), thread, node.waits.first + 1});
    used.push_back(threads_.back().local);
    Pool inner;
    allocate(branch, own, inner);
    used.insert(used.end(), inner.free.begin(), inner.free.end());
    for (const auto& [position, local] : inner.busy) used.push_back(local);
  }
  pool.free.insert(pool.free.end(), used.begin(), used.end());
}

void StateLayout::export_state(std::span<const Word> locals, std::span<Word> state) const {
  std::fill_n(state.begin(), code_.flag_words(), 0);
  state[0] = locals[0] != 0 ? 1 : 0;
  for (std::uint32_t thread = 0; thread < threads_.size(); ++thread) {
    const Word wait = locals[threads_[thread].local] - 1;
    if (wait >= wait_threads_.size() || wait_threads_[wait] != thread) continue;
    // A thread that was cut off still holds its last resume point.
    std::uint32_t outer = thread;
    while (outer != 0 && locals[threads_[threads_[outer].parent].local] == threads_[outer].parent_point)
      outer = threads_[outer].parent;
    if (outer == 0) set_waiting(state, wait, true);
  }
  for (std::size_t kept = 0; kept < slot_locals_.size(); ++kept)
    state[code_.flag_words() + kept] = locals[slot_locals_[kept]];
  clear_dead_slots(code_, state);
}

void StateLayout::import_state(std::span<const Word> state, std::span<Word> locals) const {
  std::ranges::fill(locals, 0);
  if ((state[0] & 1) != 0) locals[0] = ended();
  for (std::uint32_t wait = 0; wait < wait_threads_.size(); ++wait) {
    if (!is_waiting(state, {wait, wait + 1})) continue;
    locals[threads_[wait_threads_[wait]].local] = wait + 1;
    for (std::uint32_t thread = wait_threads_[wait]; thread != 0; thread = threads_[thread].parent) {
      locals[threads_[threads_[thread].parent].local] = threads_[thread].parent_point;
    }
  }
  for (const SlotId id : code_.kept_slots) {
    const Slot& slot = code_.slots[id];
    if (is_live(slot, state)) locals[local_of(slot)] = state[code_.flag_words() + slot.kept];
  }
}

}  // namespace sparkjit::motion
