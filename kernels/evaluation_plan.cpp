#include "evaluation_plan.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <stdexcept>
#include <utility>

namespace sparkjit {
namespace {

using ir::Level;
using ir::Op;
using ir::ValueId;
using Action = EvaluationPlan::Action;

constexpr std::uint32_t cache_words = 6 * 1024, least_chunk = 64, greatest_chunk = 1024;

class Planner {
 public:
  Planner(const ir::Variant& variant, const LaneOps& ops, EvaluationPlan& plan)
      : variant_(variant),
        code_(variant.function.code),
        ops_(ops),
        plan_(plan),
        same_as_(code_.size()),
        last_use_(code_.size()),
        registers_(code_.size()),
        carries_(code_.size()) {}

  void plan() {
    find_lifetimes();
    find_overwritten_arrays();
    plan_.values = code_.size();
    std::vector<std::vector<ValueId>> ending(code_.size());
    for (ValueId id = 0; id < code_.size(); ++id) {
      add_steps(id);
      ending[std::max(last_use_[id], id)].push_back(id);
      for (const ValueId value : ending[id]) {
        if (registers_[value]) free_.push_back(*registers_[value]);
      }
    }
    place_registers();
  }

 private:
  bool varies(ValueId id) const { return variant_.levels[id] == Level::lane; }
  ValueId argument(ValueId id, std::size_t n) const { return same_as_[code_[id].arguments[n]]; }

  void find_lifetimes() {
    std::vector<ValueId> loops, loop_ends(code_.size());
    for (ValueId id = 0; id < code_.size(); ++id) {
      same_as_[id] = code_[id].op == Op::reinterpret ? argument(id, 0) : id;
      if (code_[id].op == Op::loop) loops.push_back(id);
      if (code_[id].op == Op::carry) carries_[loops.back()].push_back(id);
      if (code_[id].op != Op::again) continue;
      loop_ends[loops.back()] = id;
      loops.pop_back();
    }
    // Fields and arguments are read by the push or the call that they lead up to.
    ValueId reader = 0;
    for (ValueId id = code_.size(); id-- > 0;) {
      const Op op = code_[id].op;
      if (op == Op::again) loops.push_back(std::ranges::find(loop_ends, id) - loop_ends.begin());
      if (op == Op::loop) loops.pop_back();
      if (op == Op::push || op == Op::call) reader = id;
      // A merge copies nothing, so its arguments live as long as it does.
      const ValueId use = op == Op::field || op == Op::argument ? reader
                          : op == Op::merge                     ? std::max(last_use_[id], id)
                                                                : id;
      for (std::size_t n = 0; n < code_[id].inputs().size(); ++n) {
        const ValueId input = argument(id, n);
        const auto outermost = std::ranges::find_if(loops, [&](ValueId loop) { return loop > input; });
        last_use_[input] =
            std::max({last_use_[input], use, outermost != loops.end() ? loop_ends[*outermost] : 0});
      }
    }
  }

  /// An array is read where it lies, unless it goes whole to another column, by when it may have changed.
  void find_overwritten_arrays() {
    constexpr ColumnId none = UINT32_MAX, several = none - 1;
    std::vector<ColumnId> stored_to(code_.size(), none);
    const auto note = [&](ValueId value, ColumnId column) {
      if (column != none)
        stored_to[value] = stored_to[value] == none || stored_to[value] == column ? column : several;
    };
    needs_copy_.resize(code_.size());
    for (ValueId id = code_.size(); id-- > 0;) {
      if (code_[id].op == Op::store_array) note(argument(id, 0), code_[id].index);
      for (std::size_t n = 0; code_[id].op == Op::merge && n < 2; ++n) note(argument(id, n), stored_to[id]);
      needs_copy_[id] =
          code_[id].op == Op::array && stored_to[id] != none && stored_to[id] != code_[id].index;
    }
  }

  /// Until `place_registers`, an offset counts registers if its value varies, and vectors if not.
  std::uint32_t allocate(ValueId id) {
    if (!varies(id)) return uniform_count_++;
    if (free_.empty()) free_.push_back(register_count_++);
    registers_[id] = free_.back();
    free_.pop_back();
    return *registers_[id];
  }

  EvaluationPlan::Step& add(Action action, ValueId id, bool has_result = false) {
    auto& steps = variant_.levels[id] == Level::block ? plan_.block_steps : plan_.chunk_steps;
    EvaluationPlan::Step step{
        action, varies(id), id, {}, code_[id].index, code_[id].slot, has_result ? allocate(id) : 0};
    const std::size_t inputs = code_[id].inputs().size();
    for (std::size_t n = 0; inputs > 0 && n < step.arguments.size(); ++n)
      step.arguments[n] = argument(id, std::min(n, inputs - 1));
    return steps.emplace_back(step);
  }

  void add_copy(ValueId like, ValueId from, ValueId to, std::uint32_t offset) {
    plan_.chunk_steps.push_back({Action::copy, varies(like), to, {from}, 0, 0, offset});
  }

  void add_steps(ValueId id) {
    const ir::Instruction& instruction = code_[id];
    switch (instruction.op) {
      case Op::constant:
        add(Action::constant, id, true).index =
            instruction.type == ir::Type::mask ? -instruction.index : instruction.index;
        break;
      case Op::base: add(Action::base, id, true); break;
      case Op::unchanged: add(Action::unchanged, id, true); break;
      case Op::array: add_array(id); break;
      case Op::lane: add(Action::lane, id, true); break;
      case Op::lookup: add(Action::lookup, id, true); break;
      case Op::skip:
        open_.push_back(plan_.chunk_steps.size());
        add(Action::skip, id);
        break;
      case Op::end_skip:
        add(Action::end_skip, id);
        plan_.chunk_steps[close_region()].index = plan_.chunk_steps.size();
        break;
      case Op::merge: add(Action::merge, id); break;
      case Op::loop: begin_loop(id); break;
      case Op::carry: add_copy(id, next_values_.at(id).first, id, allocate(id)); break;
      case Op::next: {
        const ValueId carry = instruction.arguments[0];
        add_copy(carry, argument(id, 1), next_values_.at(carry).first, next_values_.at(carry).second);
        break;
      }
      case Op::again: add(Action::again, id).index = close_region(); break;
      case Op::store_base: add(Action::store_base, id); break;
      case Op::store_array: add(is_narrow(id) ? Action::store_narrow_array : Action::store_array, id); break;
      case Op::mark: add(Action::mark, id); break;
      case Op::field:
        if (!varies(id)) return void(add(Action::field, id));
        [[fallthrough]];
      case Op::argument: plan_.rows.push_back({instruction.slot, argument(id, 0)}); break;
      case Op::call: add_call(id); break;
      case Op::push: take_rows(add(Action::push, id)); break;
      case Op::answer:
      case Op::reinterpret: break;
      case Op::load:
      case Op::store:
      case Op::parameter:
        throw std::logic_error("the evaluator was given a function that is not a plain variant");
      case Op::add:
      case Op::sub:
      case Op::mul:
      case Op::div:
      case Op::fused:
      case Op::mul_high:
      case Op::wrap:
      case Op::quotient:
      case Op::phase:
      case Op::bit_and:
      case Op::bit_or:
      case Op::bit_xor:
      case Op::shift_left:
      case Op::shift_right:
      case Op::equal:
      case Op::less:
      case Op::less_equal:
      case Op::below:
      case Op::select:
      case Op::sqrt:
      case Op::floor:
      case Op::to_float:
      case Op::truncate:
        add(Action::compute, id, true).function =
            ops_.arithmetic(instruction.op, code_[instruction.arguments[0]].type == ir::Type::real);
    }
  }

  bool is_narrow(ValueId id) const { return variant_.use_of(code_[id].index).before == Encoding::narrow; }

  void add_array(ValueId id) {
    if (is_narrow(id)) return void(add(Action::narrow_array, id, true));
    add(Action::wide_array, id);
    if (needs_copy_[id]) add_copy(id, id, id, allocate(id));
  }

  /// A carry's next value waits in a place of its own, since other carries may yet need its present one.
  void begin_loop(ValueId id) {
    for (const ValueId carry : carries_[id]) {
      const auto [value, offset] =
          next_values_[carry] = {plan_.values++, varies(carry) ? register_count_++ : uniform_count_++};
      add_copy(carry, argument(carry, 0), value, offset);
    }
    open_.push_back(plan_.chunk_steps.size());
  }

  std::uint32_t close_region() {
    const std::uint32_t first = open_.back();
    open_.pop_back();
    return first;
  }

  void add_call(ValueId id) {
    for (ValueId next = id + 1; next < code_.size() && code_[next].op != Op::call; ++next) {
      if (code_[next].op == Op::answer) plan_.rows.push_back({code_[next].slot, next, true, allocate(next)});
    }
    plan_.call_rows = std::max(plan_.call_rows, code_[id].slot);
    take_rows(add(Action::call, id));
  }

  void take_rows(EvaluationPlan::Step& step) {
    step.end_row = plan_.rows.size();
    step.first_row = std::exchange(rows_taken_, step.end_row);
  }

  void place_registers() {
    plan_.chunk_lanes =
        std::clamp(std::bit_floor(cache_words / std::max(register_count_, 1U)), least_chunk, greatest_chunk);
    // The odd vector keeps registers out of each other's cache sets.
    const std::uint32_t first = uniform_count_ * widest_vector, stride = plan_.chunk_lanes + widest_vector;
    for (auto* steps : {&plan_.block_steps, &plan_.chunk_steps}) {
      for (EvaluationPlan::Step& step : *steps)
        step.offset = step.varies ? first + step.offset * stride : step.offset * widest_vector;
    }
    for (EvaluationPlan::Row& row : plan_.rows) row.offset = first + row.offset * stride;
    plan_.scratch_words = first + register_count_ * stride;
  }

  const ir::Variant& variant_;
  const std::vector<ir::Instruction>& code_;
  const LaneOps& ops_;
  EvaluationPlan& plan_;
  // By value.
  std::vector<ValueId> same_as_, last_use_;
  std::vector<std::optional<std::uint32_t>> registers_;
  std::vector<std::vector<ValueId>> carries_;  // Of a loop.
  std::vector<bool> needs_copy_;
  std::map<ValueId, std::pair<ValueId, std::uint32_t>> next_values_;  // By carry: a value and its offset.
  std::vector<std::uint32_t> free_, open_;
  std::uint32_t register_count_ = 0, uniform_count_ = 0, rows_taken_ = 0;
};

}  // namespace

EvaluationPlan::EvaluationPlan(const ir::Variant& variant, const LaneOps& ops) {
  Planner(variant, ops, *this).plan();
}

}  // namespace sparkjit
