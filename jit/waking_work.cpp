#include "waking_work.hpp"

#include <map>
#include <set>

namespace sparkjit::jit {
namespace {

using ir::Instruction;
using ir::Level;
using ir::Op;
using ir::ValueId;

/// A mask, and whether the lanes that are meant have it set.
using LaneSet = std::pair<ValueId, bool>;

/// Going through a list of vectors costs about half of this for each.
constexpr std::uint32_t least_cost_to_list = 12;

/// Whether a counter has run out in all of the lanes. It goes on while it is above 1.
bool have_woken(const std::vector<Instruction>& code, LaneSet lanes, int depth = 6) {
  const Instruction& test = code[lanes.first];
  const auto input = [&](std::size_t n) -> const Instruction& { return code[test.arguments[n]]; };
  const auto is_one = [](const Instruction& value) { return value.op == Op::constant && value.index == 1; };
  if (test.op == Op::less) return !lanes.second && is_one(input(0)) && input(1).op == Op::array;
  if (depth == 0) return false;
  if (test.op == Op::bit_xor)
    return is_one(input(1)) && have_woken(code, {test.arguments[0], !lanes.second}, depth - 1);
  if (test.op != Op::bit_and && test.op != Op::bit_or) return false;
  const auto woken = [&](ValueId part) { return have_woken(code, {part, lanes.second}, depth - 1); };
  return (test.op == Op::bit_and) == lanes.second ? std::ranges::any_of(test.inputs(), woken)
                                                  : std::ranges::all_of(test.inputs(), woken);
}

class WakingWorkFinder {
 public:
  WakingWorkFinder(const ir::Variant& variant, const std::vector<Availability>& values)
      : code_(variant.function.code), levels_(variant.levels), values_(values), is_movable_(code_.size()) {
    int depth = 0;
    for (ValueId id = 0; id < code_.size(); ++id) {
      const Op op = code_[id].op;
      depth += (op == Op::skip) - (op == Op::end_skip);
      const bool is_pure = op == Op::array || op == Op::lookup || ir::is_arithmetic(op);
      is_movable_[id] =
          is_given(id) ||
          (depth == 0 && is_pure && values[id] == Availability::in_words &&
           std::ranges::all_of(code_[id].inputs(), [&](ValueId input) { return is_movable_[input]; }));
    }
  }

  std::vector<WakingWork> find() const {
    std::vector<WakingWork> found;
    for (const auto& [lanes, own] : find_own_values()) {
      WakingWork waking{lanes.first, lanes.second, with_inputs(own.values)};
      waking.results.assign(own.results.begin(), own.results.end());
      const std::uint32_t saved = cost_of(own.values);
      if (saved >= least_cost_to_list && 2 * cost_of(waking.work) <= 3 * saved)
        found.push_back(std::move(waking));
    }
    return found;
  }

 private:
  struct OwnValues {
    std::set<ValueId> values, results;
  };

  bool is_given(ValueId id) const {
    return levels_[id] == Level::block || values_[id] == Availability::at_hand;
  }

  /// The values that only some waking lanes need.
  std::map<LaneSet, OwnValues> find_own_values() const {
    std::map<LaneSet, OwnValues> own;
    std::vector<std::optional<LaneSet>> needed_in(code_.size());
    std::vector<bool> is_used(code_.size()), is_result(code_.size());
    for (ValueId id = code_.size(); id-- > 0;) {
      const Instruction& user = code_[id];
      // Copying a column to a buffer would save nothing.
      const std::optional<LaneSet> lanes =
          is_movable_[id] && !is_given(id) && user.op != Op::array ? needed_in[id] : std::nullopt;
      if (lanes) own[*lanes].values.insert(id);
      if (lanes && is_result[id]) own[*lanes].results.insert(id);
      for (std::size_t n = 0; n < user.inputs().size(); ++n) {
        const ValueId input = user.arguments[n];
        const LaneSet arm{user.arguments[0], n == 1};
        const bool is_waking_arm = !lanes && user.op == Op::select && n > 0 &&
                                   values_[arm.first] == Availability::at_hand && have_woken(code_, arm);
        const std::optional<LaneSet> wanted = is_waking_arm ? arm : lanes;
        needed_in[input] = !is_used[input] || needed_in[input] == wanted ? wanted : std::nullopt;
        is_used[input] = true;
        is_result[input] = is_result[input] || is_waking_arm;
      }
    }
    return own;
  }

  std::vector<ValueId> with_inputs(std::set<ValueId> values) const {
    for (auto value = values.rbegin(); value != values.rend(); ++value) {
      if (is_given(*value)) continue;
      for (const ValueId input : code_[*value].inputs()) {
        if (levels_[input] != Level::block) values.insert(input);
      }
    }
    return {values.begin(), values.end()};
  }

  std::uint32_t cost_of(const auto& values) const {
    std::uint32_t cost = 0;
    for (const ValueId id : values) cost += ir::info(code_[id].op).cost;
    return cost;
  }

  const std::vector<Instruction>& code_;
  const std::vector<Level>& levels_;
  const std::vector<Availability>& values_;
  std::vector<bool> is_movable_;
};

}  // namespace

std::vector<WakingWork> find_waking_work(const ir::Variant& variant,
                                         const std::vector<Availability>& values) {
  return WakingWorkFinder(variant, values).find();
}

}  // namespace sparkjit::jit
