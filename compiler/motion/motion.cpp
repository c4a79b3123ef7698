#include "motion.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "maths.hpp"

namespace sparkjit::motion {
namespace {

Word evaluate_numbers(Op op, std::span<const Word> operands) {
  const float a = float_of(operands.front()), b = float_of(operands.back());
  switch (op) {
    case Op::add: return bits_of(a + b);
    case Op::subtract: return bits_of(a - b);
    case Op::multiply: return bits_of(a * b);
    case Op::divide: return bits_of(a / b);
    case Op::fused: return bits_of(fused(a, float_of(operands[1]), b));
    case Op::less: return a < b;
    case Op::less_equal: return a <= b;
    case Op::equal: return a == b;
    case Op::absolute: return bits_of(std::abs(a));
    case Op::square_root: return bits_of(std::sqrt(a));
    case Op::floor: return bits_of(std::floor(a));
    case Op::sine: return bits_of(maths::sine(a));
    case Op::cosine: return bits_of(maths::cosine(a));
    case Op::noise: {
      const std::array point{a, float_of(operands[operands.size() / 2]), b};
      return bits_of(maths::noise(std::span(point.data(), operands.size())));
    }
    default: return to_int(a);
  }
}

bool is_possible(const Node& node, std::span<const Word> state) {
  std::size_t active = node.repeats && is_waiting(state, {node.waits.first, node.waits.first + 1}) ? 1 : 0;
  for (const Node& child : node.children) {
    if (!is_waiting(state, child.waits)) continue;
    if (!is_possible(child, state)) return false;
    ++active;
  }
  return active <= 1 || node.kind == NodeKind::par || node.kind == NodeKind::race;
}

}  // namespace

Word evaluate(Op op, Kind kind, std::span<const Word> operands) {
  const Word a = operands.front(), b = operands.back();
  if (op == Op::copy) return a;
  if (op == Op::select) return a != 0 ? operands[1] : b;
  if (kind == Kind::number) return evaluate_numbers(op, operands);
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::less: return static_cast<std::int32_t>(a) < static_cast<std::int32_t>(b);
    case Op::less_equal: return static_cast<std::int32_t>(a) <= static_cast<std::int32_t>(b);
    case Op::equal: return a == b;
    case Op::both: return a & b;
    case Op::either: return a | b;
    case Op::opposite: return a ^ 1U;
    case Op::quotient: return bits_of(quotient(a, float_of(operands[1]), float_of(b)));
    case Op::phase: return bits_of(phase(a, float_of(b)));
    default: return bits_of(to_float(a));
  }
}

std::strong_ordering Node::operator<=>(const Node& other) const {
  const auto fields = [](const Node& node) {
    return std::tie(node.kind, node.op, node.repeats, node.slot, node.index, node.operands);
  };
  const std::strong_ordering order = fields(*this) <=> fields(other);
  if (std::is_neq(order)) return order;
  return std::lexicographical_compare_three_way(children.begin(), children.end(), other.children.begin(),
                                                other.children.end());
}

bool is_waiting(std::span<const Word> state, Waits waits) {
  for (std::uint32_t bit = waits.first + 1; bit <= waits.end; ++bit) {
    if ((state[bit / 32] >> bit % 32 & 1) != 0) return true;
  }
  return false;
}

void set_waiting(std::span<Word> state, std::uint32_t wait, bool is_active) {
  const Word bit = Word{1} << (wait + 1) % 32;
  Word& word = state[(wait + 1) / 32];
  word = is_active ? word | bit : word & ~bit;
}

bool is_possible(const Code& code, std::span<const Word> state) {
  return ((state[0] & 1) != 0 || !is_waiting(state, code.body.waits)) && is_possible(code.body, state);
}

void clear_dead_slots(const Code& code, std::span<Word> state) {
  for (const SlotId id : code.kept_slots) {
    if (!is_live(code.slots[id], state)) state[code.flag_words() + code.slots[id].kept] = 0;
  }
}

bool may_pass(const Node& node) {
  switch (node.kind) {
    case NodeKind::halt:
    case NodeKind::destroy: return false;
    case NodeKind::sequence:
    case NodeKind::par: return std::ranges::all_of(node.children, may_pass);
    case NodeKind::branch:
    case NodeKind::race: return std::ranges::any_of(node.children, may_pass);
    case NodeKind::loop: return !node.operands[0].is(1) && may_pass(node.children[loop_part::body]);
    case NodeKind::sustain:
      return !node.operands[sustain_part::round_test].is(1) ||
             (!node.repeats && may_pass(node.children[sustain_part::body]));
    default: return true;
  }
}

}  // namespace sparkjit::motion
