#include "lower_motion.hpp"

#include <algorithm>

#include "invariants.hpp"
#include "lower_values.hpp"

// Each node is lowered as two functions of a mask: `start`, for lanes that reach it in this run, and
// `resume`, for lanes that waited inside it. Both return the lanes that finish it. Starting stops at the
// first wait, so a loop whose body always waits is straight code.
namespace sparkjit::motion {
namespace {

using ir::Value;
using Variable = ir::Variables::Id;

constexpr std::ptrdiff_t pieces_of_a_sequence = 6;

bool can_wait(const Node& node) { return node.waits.any(); }

/// After each child that waits, or in a long sequence after every so many, so that a run skips most of it.
std::vector<std::span<const Node>> cut_after_waits(std::span<const Node> children) {
  const std::ptrdiff_t waits = std::ranges::count_if(children, can_wait);
  const std::ptrdiff_t waits_in_a_piece = waits > 2 * pieces_of_a_sequence ? waits / pieces_of_a_sequence : 1;
  std::vector<std::span<const Node>> pieces;
  for (std::size_t first = 0, n = 0, met = 0; n < children.size(); ++n) {
    if ((!can_wait(children[n]) || ++met % waits_in_a_piece != 0) && n + 1 < children.size()) continue;
    pieces.push_back(children.subspan(first, n + 1 - first));
    first = n + 1;
  }
  return pieces;
}

class Lowering {
 public:
  Lowering(SpriteValues& sprite, const Code& code, std::uint32_t site_flag = 0)
      : sprite_(sprite),
        builder_(sprite.builder),
        variables_(sprite.variables),
        code_(code),
        slots_(sprite, code, site_flag) {}

  void lower_routine(const Routine& routine, std::span<const Value> input_words) {
    for (std::size_t n = 0; n < routine.inputs.size(); ++n)
      slots_.begin_from_word(routine.inputs[n], input_words[n]);
    start(routine.body, builder_.mask(true));
  }

  Part lower_program(const Catalog& catalog, ColumnId first_column) {
    const StateLayout layout(code_);
    layout_ = &layout;
    has_instances_ = catalog.facts->has_instances();
    for (std::uint32_t local = 0; local < layout.locals(); ++local) {
      resume_points_.push_back(builder_.load(first_column + local));
      first_local_ = variables_.add(resume_points_.back()) - local;
    }
    slots_.keep_in(layout, first_local_);
    const Value all = builder_.mask(true);

    start(code_.before, all);
    const Value is_new = (resume_points_[0] == 0U) & !builder_.unchanged();
    Value ended = variables_.skip_unless(is_new, [&] { return start(code_.body, is_new); }, true);
    // Lanes that resume a program with one wait come back to it or end, so its resume point need not vary.
    has_one_resume_point_ = code_.body.waits.end == 1;
    selected_by_point_ = all;
    ended = ended | resume_within(code_.body, all);
    // With one wait, destroyed lanes need not make it vary either. With more, ending them lets vectors skip
    // more.
    ended = ended | variables_[has_one_resume_point_ ? halted_ : stopped_];
    variables_.set(first_local_, ended, builder_.integer(layout.ended()));
    start(code_.after, all);

    if (code_.role != Role::level_wide) {
      std::vector<Value> sums;
      sums.reserve(code_.pushes.size());
      for (const Operand& sum : code_.pushes) sums.push_back(to_word(slots_.read(sum)));
      Lowering movement(sprite_, catalog.movement->code, movement_site);
      movement.lower_routine(catalog.movement->code.routines[static_cast<std::size_t>(code_.role)], sums);
    }
    Part part;
    if (!variables_[destroyed_].is_never()) {
      builder_.mark(variables_[destroyed_]);
      part.changes = {{Change::Kind::die}};
      part.changes_at_mark = {1};
    }
    for (std::uint32_t local = 0; local < layout.locals(); ++local) {
      builder_.store(first_column + local, variables_[first_local_ + local]);
      if (layout.is_small(local)) part.small_locals.push_back(first_column + local);
    }
    sprite_.store_properties();
    part.function = builder_.finish();
    part.function.mark_destroys = !part.changes.empty();
    if (const std::uint32_t spare = layout.spare_locals(); spare > 0)
      part.function = ir::keep_invariants(part.function, first_column + layout.locals() - spare, spare);
    return part;
  }

 private:
  Value start(const Node& node, Value lanes) {
    if (lanes.is_never()) return lanes;
    switch (node.kind) {
      case NodeKind::sequence: return start_each(node.children, lanes);
      case NodeKind::branch: return start_branch(node, lanes);
      case NodeKind::each: return start_counted(node, lanes);
      case NodeKind::loop: return start_rounds(node, lanes);
      case NodeKind::sustain: {
        const auto [going, ended] =
            test(node.children[sustain_part::round_test], node.operands[sustain_part::round_test], lanes);
        if (node.repeats && !node.children[sustain_part::body].waits.any())
          set_resume_point(going, node.waits.first + 1);
        return ended | start_sustained_body(node, going);
      }
      case NodeKind::par:
      case NodeKind::race: return run_branches(node, lanes, false);
      case NodeKind::destroy:
      case NodeKind::halt:
        add_lanes(node.kind == NodeKind::halt ? halted_ : destroyed_, lanes);
        add_lanes(stopped_, lanes);
        return none_;
      case NodeKind::define:
      case NodeKind::assign:
      case NodeKind::set_property:
      case NodeKind::spawn:
      case NodeKind::send:
      case NodeKind::call: slots_.run(node, lanes, round_);
    }
    return lanes;
  }

  Value resume(const Node& node, Value lanes) {
    slots_.forget_constants();
    const Value finished = resume_by_kind(node, lanes);
    slots_.forget_constants();
    return finished;
  }

  Value resume_by_kind(const Node& node, Value lanes) {
    switch (node.kind) {
      case NodeKind::sequence: return resume_sequence(node, node.children, lanes, none_);
      case NodeKind::branch: {
        const Value first = resume_child(node, node.children[0], lanes);
        return first | resume_child(node, node.children[1], lanes);
      }
      case NodeKind::loop: {
        const Value finished = resume(node.children[loop_part::body], lanes);
        return variables_.skip_unless(finished, [&] {
          const auto [going, ended] = test(node.children[loop_part::test], node.operands[0], finished);
          return ended | start_rounds(node, going);
        });
      }
      case NodeKind::sustain: return resume_sustain(node, lanes);
      case NodeKind::par:
      case NodeKind::race: return run_branches(node, lanes, true);
      default: throw std::logic_error("a node that cannot wait was resumed");
    }
  }

  Value start_each(std::span<const Node> nodes, Value lanes) {
    for (const Node& node : nodes) lanes = start(node, lanes);
    return lanes;
  }

  /// `flowing` are the lanes that have finished the children before `children`.
  Value resume_sequence(const Node& node, std::span<const Node> children, Value lanes, Value flowing) {
    const std::vector<std::span<const Node>> pieces = cut_after_waits(children);
    for (const std::span<const Node> piece : pieces) {
      const bool is_stretch = std::ranges::none_of(piece.first(piece.size() - 1), can_wait);
      flowing = is_stretch ? resume_stretch(node, piece, lanes, flowing)
                           : resume_piece(node, piece, lanes, flowing);
    }
    return flowing;
  }

  /// For nodes of which only the last may wait. No slot that lasts only for a run is read past a wait, so
  /// they can be skipped as one.
  Value resume_stretch(const Node& node, std::span<const Node> stretch, Value lanes, Value flowing) {
    flowing = variables_.skip_unless(flowing, [&] { return start_each(stretch, flowing); });
    return flowing | resume_child(node, stretch.back(), lanes);
  }

  Value resume_piece(const Node& node, std::span<const Node> piece, Value lanes, Value flowing) {
    const Value inside = lanes & is_within({piece.front().waits.first, piece.back().waits.end});
    const Value finished = variables_.skip_unless(
        flowing | inside, [&] { return resume_sequence(node, piece, lanes, flowing); });
    slots_.forget_constants();
    return finished;
  }

  Value is_within(Waits waits) {
    const Word first = waits.first + 1, count = waits.end - waits.first;
    return count == 1 ? resume_points_[thread_] == first : below(resume_points_[thread_] - first, count);
  }

  Value resume_child(const Node& parent, const Node& child, Value lanes) {
    return child.waits == parent.waits ? resume(child, lanes) : resume_within(child, lanes);
  }

  /// For the lanes whose thread is inside the node.
  Value resume_within(const Node& node, Value lanes) {
    slots_.forget_constants();
    if (!node.waits.any()) return none_;
    const Value is_here = is_within(node.waits);
    const bool follows_from_point = lanes.is(selected_by_point_) && thread_ == 0;
    const Value inside = follows_from_point ? is_here : lanes & is_here;
    const Value outer = std::exchange(selected_by_point_, follows_from_point ? inside : none_);
    const Value finished = variables_.skip_unless(inside, [&] { return resume(node, inside); });
    selected_by_point_ = outer;
    return finished;
  }

  Value start_branch(const Node& node, Value lanes) {
    const Value holds = slots_.read(node.operands[0]);
    const std::array arms{lanes & holds, lanes & !holds};
    std::array<Value, 2> done;
    for (std::size_t n = 0; n < 2; ++n) {
      const Node& arm = node.children[n];
      const bool is_rare = !arm.children.empty() && arm.children.back().kind == NodeKind::halt;
      done[n] = arm.children.empty()
                    ? arms[n]
                    : variables_.skip_unless(arms[n], [&] { return start(arm, arms[n]); }, is_rare);
    }
    return done[0].is(arms[0]) && done[1].is(arms[1]) ? lanes : done[0] | done[1];
  }

  Value start_counted(const Node& node, Value lanes) {
    const Value count = slots_.read(node.operands[0]), any = count > 0U, outer_round = round_;
    const Variable index = variables_.add(builder_.integer(0));
    std::set<Variable> carried = changed_by(node);
    carried.insert(index);
    const Value stopped_before = variables_[stopped_];
    variables_.skip_unless(any, [&] {
      variables_.loop(carried, [&] {
        slots_.begin_from_word(node.slot, variables_[index]);
        round_ = next_round(outer_round, count - variables_[index]);
        // Instances differ in their counts, and then some lanes are done before others.
        const Value is_left = has_instances_ ? variables_[index] < count : any;
        variables_.replace(index, variables_[index] + 1U);
        start(node.children[0],
              lanes & is_left & (carried.contains(stopped_) ? !variables_[stopped_] : !none_));
        return variables_[index] < count;
      });
      return any;
    });
    round_ = outer_round;
    return variables_[stopped_].is(stopped_before) ? lanes : lanes & !variables_[stopped_];
  }

  Value start_rounds(const Node& node, Value lanes) {
    const Node& body = node.children[loop_part::body];
    if (lanes.is_never() || !may_pass(body)) return start_round(body, lanes, builder_.integer(1));

    const Variable going = variables_.add(lanes), ended = variables_.add(none_),
                   iteration = variables_.add(builder_.integer(0));
    std::set<Variable> carried = changed_by(node);
    carried.insert({going, ended, iteration});
    variables_.loop(carried, [&] {
      variables_.replace(iteration, variables_[iteration] + 1U);
      const Value finished = start_round(body, variables_[going], variables_[iteration]);
      variables_.set(rounds_, finished, variables_[rounds_] + 1U);
      const auto [again, done] = test(node.children[loop_part::test], node.operands[0], finished);
      const Value is_over = again & (variables_[rounds_] >= code_.budget);
      variables_.skip_unless(
          is_over, [&] { return start(node.children[loop_part::over_budget], is_over); }, true);
      add_lanes(ended, done);
      variables_.replace(going, again & !is_over);
      return variables_[going];
    });
    return node.operands[0].is(1) ? none_ : variables_[ended];
  }

  Value start_round(const Node& body, Value lanes, Value iteration) {
    const Value outer = std::exchange(round_, next_round(round_, iteration));
    const Value finished = start(body, lanes);
    round_ = outer;
    return finished;
  }

  Value start_sustained_body(const Node& node, Value lanes) {
    const Node& body = node.children[sustain_part::body];
    if (!node.repeats) return start(body, lanes);
    const Value finished = start_round(body, lanes, builder_.integer(1));
    if (body.waits.any()) set_resume_point(finished, node.waits.first + 1);
    return none_;
  }

  Value resume_sustain(const Node& node, Value lanes) {
    const Node& body = node.children[sustain_part::body];
    const auto [going, cut] =
        test(node.children[sustain_part::step_test], node.operands[sustain_part::step_test], lanes);
    const Value finished = resume_child(node, body, going);
    if (!node.repeats) return cut | finished;
    const auto [again, ended] =
        test(node.children[sustain_part::round_test], node.operands[sustain_part::round_test], finished);
    const Value starting =
        again | (body.waits.any() ? going & (resume_points_[thread_] == node.waits.first + 1) : going);
    variables_.skip_unless(starting, [&] { return start_sustained_body(node, starting); });
    return cut | ended;
  }

  Value run_branches(const Node& node, Value lanes, bool resuming) {
    if (!resuming && node.waits.any()) set_resume_point(lanes, node.waits.first + 1);
    const bool is_race = node.kind == NodeKind::race;
    const std::uint32_t outer = thread_;
    Value finished = is_race ? none_ : lanes;
    for (const Node& branch : node.children) {
      if (resuming && !branch.waits.any()) continue;
      if (branch.waits.any()) thread_ = layout_->local_of_branch(branch);
      const Value stopped_before = variables_[stopped_];
      Value done = resuming ? resume_within(branch, lanes) : start(branch, lanes);
      if (is_race) {
        finished = finished | done;
        lanes = lanes & !done;
      } else {
        if (branch.waits.any()) set_resume_point(done, 0);
        finished = finished & (resuming ? done | (resume_points_[thread_] == 0U) : done);
      }
      if (!variables_[stopped_].is(stopped_before)) lanes = lanes & !variables_[stopped_];
    }
    thread_ = outer;
    return finished;
  }

  /// The lanes for which a test holds, and those for which it does not.
  std::pair<Value, Value> test(const Node& node, const Operand& result, Value lanes) {
    lanes = start(node, lanes);
    const Value holds = slots_.read(result);
    return {lanes & holds, lanes & !holds};
  }

  void set_resume_point(Value lanes, Word point) {
    if (!has_one_resume_point_ || thread_ != 0)
      variables_.set(first_local_ + thread_, lanes, builder_.integer(point));
  }
  void add_lanes(Variable mask, Value lanes) { variables_.replace(mask, variables_[mask] | lanes); }

  /// For a loop, whose later rounds join its first.
  std::set<Variable> changed_by(const Node& node) {
    slots_.forget_constants();
    std::set<Variable> changed;
    if (node.waits.any() && (!has_one_resume_point_ || thread_ != 0)) changed.insert(first_local_ + thread_);
    gather_changes(node, changed);
    return changed;
  }

  void gather_changes(const Node& node, std::set<Variable>& changed) {
    const bool is_kept = node.kind == NodeKind::define && code_.slots[node.slot].life != Life::run;
    if (node.kind == NodeKind::assign || is_kept) changed.insert(slots_.variable_of(node.slot));
    if (node.kind == NodeKind::set_property) changed.insert(node.index);
    if (node.kind == NodeKind::loop) changed.insert(rounds_);
    if (node.kind == NodeKind::halt) changed.insert({stopped_, halted_});
    if (node.kind == NodeKind::destroy) changed.insert({stopped_, destroyed_});
    for (const Node& child : node.children) {
      const bool is_thread = (node.kind == NodeKind::par || node.kind == NodeKind::race) && child.waits.any();
      if (is_thread) changed.insert(first_local_ + layout_->local_of_branch(child));
      gather_changes(child, changed);
    }
  }

  SpriteValues& sprite_;
  ir::Builder& builder_;
  ir::Variables& variables_;
  const Code& code_;
  SlotValues slots_;
  const StateLayout* layout_ = nullptr;
  Value none_ = builder_.mask(false);
  /// The mask of the lanes that are being resumed, while their resume point is all that has narrowed it.
  /// A test for a wait inside then needs no `and` with it.
  Value selected_by_point_ = none_;
  bool has_one_resume_point_ = false, has_instances_ = false;
  Value round_ = builder_.integer(0);
  Variable halted_ = variables_.add(none_), destroyed_ = variables_.add(none_);
  Variable stopped_ = variables_.add(none_);  // Either of those.
  Variable rounds_ = variables_.add(round_);  // That count against the budget.
  Variable first_local_ = 0;
  std::uint32_t thread_ = 0;          // The local of the thread that is being lowered.
  std::vector<Value> resume_points_;  // The locals as the run began.
};

}  // namespace

Part lower(const Catalog& catalog, const Code& code, std::uint32_t part, ScalarType scalar_type) {
  const Schema& layout = catalog.schema;
  SpriteValues sprite(catalog.schema, scalar_type);
  ir::Builder& builder = sprite.builder;
  if (part == 0) return Lowering(sprite, code).lower_program(catalog, layout.first_local());
  const Routine& routine = code.routines[part - 1];
  std::vector<Value> inputs;
  while (inputs.size() < routine.inputs.size())
    inputs.push_back(builder.load(layout.first_local() + spawn_local::index + inputs.size()));
  sprite.key = spawned_key(sprite.key, inputs[0]);
  sprite.program = builder.load(layout.first_local() + spawn_local::origin);
  Lowering(sprite, code).lower_routine(routine, inputs);
  builder.store(column::key, sprite.key);
  sprite.store_properties();
  return {builder.finish()};
}

}  // namespace sparkjit::motion
