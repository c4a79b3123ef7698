#include <algorithm>

#include "expander.hpp"

// Forms that last: waits, limits, holds and states.
namespace sparkjit::motion {
namespace {

using Test = TreeBuilder::Test;

Operand steps_a_second(const Use& use) { return number(static_cast<float>(use.expander.facts.rate)); }

/// Seconds as steps: rounded half up, and at least one.
Operand steps_at(const Use& use, std::size_t n) {
  TreeBuilder& tree = use.tree;
  const Operand exact = tree.multiply(use.number_at(n), steps_a_second(use));
  // As floats, 0.265s at rate 100 is one bit short of 26.5 steps, and must round up all the same.
  const Operand last_bit = tree.multiply(exact, number(0x1p-23F)), most = number(0x1p-7F);
  Operand steps =
      tree.add(exact, tree.add(number(0.5F), tree.select(tree.less(last_bit, most), last_bit, most)));
  steps = tree.select(tree.less(number(1), steps), steps, number(1));
  steps = tree.select(tree.less(steps, number(2e9F)), steps, number(2e9F));
  return tree.compute(Op::truncate, Kind::integer, {steps});
}

/// Counts the runs since it was made, if `tick` is part of the test of a sustain.
class Clock {
 public:
  explicit Clock(Expander& expander) : expander_(expander), runs_(expander.tree.variable(integer(0))) {}

  Operand tick() const {
    expander_.tree.assign(runs_, expander_.tree.add(runs_, integer(1)));
    return always();
  }

  Operand runs() const { return runs_; }
  Operand operator()() const { return expander_.sprite.seconds(runs_); }

 private:
  Expander& expander_;
  Operand runs_;
};

Term expand_for(const Use& use) {
  Expander& expander = use.expander;
  TreeBuilder& tree = use.tree;
  expander.errors.check_may_wait();
  const Operand steps = steps_at(use, 0), left = tree.variable(steps);
  const NestedContext nested(expander.context);
  const auto elapsed = [&] { return tree.subtract(steps, left); };
  expander.context.hold_runs = elapsed;
  expander.context.progress = [&] {
    const Operand last = tree.to_number(tree.subtract(steps, integer(1)));
    // For a single step this is 0 over 0, which is not less than anything.
    const Operand part = tree.divide(tree.to_number(elapsed()), last);
    return tree.select(tree.less(part, number(1)), part, number(1));
  };
  tree.code().slots[left.value].counts_runs = true;
  const Test goes_on = [&] { return tree.compute(Op::count_down, Kind::flag, {left}); };
  with_own_handlers(use, 1,
                    [&](const TreeBuilder::Emitter& body) { tree.sustain(true, goes_on, always, body); });
  return {};
}

template <bool repeats>
Term expand_while(const Use& use) {
  if (repeats) use.expander.errors.check_may_wait();
  const Test holds = [&] { return use.condition_at(0); };
  with_own_handlers(use, 1,
                    [&](const TreeBuilder::Emitter& body) { use.tree.sustain(repeats, holds, holds, body); });
  return {};
}

Term expand_wait_until(const Use& use) {
  use.expander.errors.check_may_wait();
  const Test not_yet = [&] { return use.tree.opposite(use.condition_at(0)); };
  use.tree.sustain(true, not_yet, not_yet, [] {});
  return {};
}

Term expand_ramp(const Use& use) {
  Expander& expander = use.expander;
  TreeBuilder& tree = use.tree;
  const Operand duration = use.number_at(0);
  const Clock clock(expander);
  const NestedContext nested(expander.context);
  expander.context.fade = [&, outer = expander.context.fade] {
    const Operand age = clock(),
                  fade = tree.select(tree.less(age, duration), tree.divide(age, duration), number(1));
    return outer ? tree.multiply(outer(), fade) : fade;
  };
  tree.sustain(false, [&] { return clock.tick(); }, always, [&] { use.body_from(1); });
  return {};
}

/// Reads a value that only some form around it can give.
Term from_context(const Use& use, const std::function<Operand()>& read, std::string_view form) {
  if (!read)
    return use.expander.errors.fault(use.expander.errors.form_name() + " has a meaning only inside " +
                                     std::string(form));
  return Term::of(read());
}

Operand hold_runs(Expander& expander) {
  return expander.context.hold_runs ? expander.context.hold_runs() : expander.sprite.tick();
}

/// How far the hold is through a period, from -0.5 to 0.5. As a float, 0.1s is not quite 6 steps at rate 60,
/// but its product with the rate is, so the phase does not creep.
Term expand_hold_phase(const Use& use) {
  const Operand period = use.tree.multiply(use.number_at(0), steps_a_second(use));
  return Term::of(use.tree.compute(Op::phase, Kind::number, {hold_runs(use.expander), period}));
}

template <std::uint32_t field>
Term expand_world_clock(const Use& use) {
  return Term::of(use.expander.sprite.clock(integer(field), Kind::number));
}

class States {
 public:
  explicit States(const Use& use) : use_(use), expander_(use.expander), tree_(use.tree) {}

  void expand() {
    Forms clauses = use_.arguments;
    const Datum* initial = nullptr;
    if (clauses[0].is_keyword()) {
      const std::size_t pair = std::min<std::size_t>(2, clauses.size());
      initial = expander_.read_keywords(clauses.first(pair), {":initial"}, "states")[0];
      clauses = clauses.subspan(pair);
    }
    for (const Datum& clause : clauses) read_clause(clause);
    if (states_.empty()) {
      expander_.errors.fault("'states' needs at least one state");
      return;
    }
    current_ = tree_.variable(initial != nullptr ? index_of(initial) : integer(0));
    loop(expander_, [&] { expand_visit(); }, [&] { return tree_.less(current_, index_of(nullptr)); });
  }

 private:
  struct Clause {
    const Datum* name = nullptr;
    Forms body;
    const Datum* condition = nullptr;
    const Datum* target = nullptr;  // Null to end the form.
  };

  void read_clause(const Datum& datum) {
    if (datum.head().empty()) {
      expander_.errors.fault(&datum, "a state is (name body... [:until condition] [-> next])");
      return;
    }
    Clause clause{datum.items.data(), Forms(datum.items).subspan(1)};
    const auto take_last = [&](std::string_view word) -> const Datum* {
      const std::size_t size = clause.body.size();
      if (size < 2 || clause.body[size - 2].word != word) return nullptr;
      return &std::exchange(clause.body, clause.body.first(size - 2)).back();
    };
    const bool is_rule = datum.head() == "*";
    clause.target = take_last("->");
    clause.condition = take_last(is_rule ? ":when" : ":until");
    const auto stray = std::ranges::find_if(
        clause.body, [](const Datum& item) { return item.is_keyword() || item.word == "->"; });
    if (is_rule && (clause.target == nullptr || clause.condition == nullptr || !clause.body.empty())) {
      expander_.errors.fault(&datum, "a rule is (* :when condition -> state)");
    } else if (stray != clause.body.end()) {
      expander_.errors.fault(
          &*stray, quote(stray->text) + " is out of place: a state ends with [:until condition] [-> next]");
    } else if (!is_rule && !indices_.emplace(datum.head(), states_.size()).second) {
      expander_.errors.fault(clause.name, "there is already a state " + quote(clause.name->text));
    } else {
      (is_rule ? rules_ : states_).push_back(clause);
    }
  }

  Operand index_of(const Datum* state) {
    if (state == nullptr) return integer(states_.size());
    if (const auto found = indices_.find(state->word); found != indices_.end()) return integer(found->second);
    std::vector<std::string_view> known;
    known.reserve(indices_.size());
    for (const auto& [word, index] : indices_) known.push_back(word);
    expander_.errors.fault(state,
                           "there is no state " + quote(to_text(*state)) + suggestion(state->text, known));
    return integer(0);
  }

  /// One stay in one state. It ends with `current_` set to the next.
  void expand_visit() {
    const Operand here = tree_.read(current_);
    const Clock clock(expander_);
    const Operand finished = tree_.variable(flag(false));
    const NestedContext nested(expander_.context);
    expander_.context.state_time = clock;
    expander_.context.state_finished = finished;
    const Test stays = [&] {
      clock.tick();
      return test_rules();
    };
    tree_.sustain(false, stays, always, [&] { expand_bodies(here, 0, states_.size(), finished); });
  }

  Operand test_rules() {
    const Operand here = tree_.read(current_), stays = tree_.variable(flag(true));
    const auto test = [&](const Clause& clause, Operand applies) {
      tree_.when(tree_.both(stays, applies), [&] {
        tree_.when(expander_.expand_condition(*clause.condition, use_.scope), [&] {
          tree_.assign(current_, index_of(clause.target));
          tree_.assign(stays, flag(false));
        });
      });
    };
    for (const Clause& rule : rules_) test(rule, tree_.opposite(tree_.equal(here, index_of(rule.target))));
    for (const Clause& state : states_) {
      if (state.condition != nullptr) test(state, tree_.equal(here, index_of(state.name)));
    }
    return stays;
  }

  /// Halves the states, so that many of them make a shallow tree.
  void expand_bodies(Operand here, std::size_t first, std::size_t end, Operand finished) {
    if (end - first > 1) {
      const std::size_t middle = (first + end) / 2;
      const Operand is_low = tree_.less(here, integer(middle));
      Node low = tree_.collect([&] { expand_bodies(here, first, middle, finished); });
      return tree_.branch(is_low, std::move(low),
                          tree_.collect([&] { expand_bodies(here, middle, end, finished); }));
    }
    const Clause& state = states_[first];
    const auto ending = [&] {
      if (state.condition == nullptr) return tree_.assign(current_, index_of(state.target));
      tree_.assign(finished, flag(true));
      tree_.wait_forever();
    };
    expander_.expand_body(state.body, use_.scope, ending);
  }

  const Use& use_;
  Expander& expander_;
  TreeBuilder& tree_;
  std::vector<Clause> states_, rules_;
  std::map<std::string_view, std::uint32_t> indices_;
  Operand current_;
};

Term expand_states(const Use& use) {
  use.expander.errors.check_may_wait();
  States(use).expand();
  return {};
}

constexpr std::array time_built_ins{
    BuiltIn{"wait", 1, 1, expand_for},
    BuiltIn{"for", 1, many, expand_for},
    BuiltIn{"wait-until", 1, 1, expand_wait_until},
    BuiltIn{"while", 1, many, expand_while<true>},
    BuiltIn{"guard", 1, many, expand_while<false>},
    BuiltIn{"ramp", 2, many, expand_ramp},
    BuiltIn{"states", 1, many, expand_states},
    BuiltIn{"progress", 0, 0,
            [](const Use& use) { return from_context(use, use.expander.context.progress, "a 'for'"); }},
    BuiltIn{"state-time", 0, 0,
            [](const Use& use) { return from_context(use, use.expander.context.state_time, "'states'"); }},
    BuiltIn{"dt", 0, 0,
            [](const Use& use) { return Term::of(number(static_cast<float>(1 / use.expander.facts.rate))); }},
    BuiltIn{"time", 0, 0, expand_world_clock<clock_field::time>},
    BuiltIn{"%cycle", 0, 0, expand_world_clock<clock_field::cycle>},
    BuiltIn{"age", 0, 0,
            [](const Use& use) { return Term::of(use.expander.sprite.seconds(use.expander.sprite.tick())); }},
    BuiltIn{"%hold", 0, many,
            [](const Use& use) {
              hold(use.expander, [&] { use.body_from(0); });
              return Term{};
            }},
    BuiltIn{"%hold-age", 0, 0,
            [](const Use& use) { return Term::of(use.expander.sprite.seconds(hold_runs(use.expander))); }},
    BuiltIn{"%hold-phase", 1, 1, expand_hold_phase},
    BuiltIn{"%fade", 0, 0,
            [](const Use& use) {
              return Term::of(use.expander.context.fade ? use.expander.context.fade() : number(1));
            }},
};

}  // namespace

void hold(Expander& expander, const TreeBuilder::Emitter& body) {
  expander.errors.check_may_wait();
  const Clock clock(expander);
  const NestedContext nested(expander.context);
  expander.context.hold_runs = [&] { return clock.runs(); };
  expander.context.cannot_wait = "in the arguments of a hold";
  expander.tree.sustain(true, [&] { return clock.tick(); }, always, body);
}

std::span<const BuiltIn> time_forms() { return time_built_ins; }

}  // namespace sparkjit::motion
