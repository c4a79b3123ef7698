#include <fmt/format.h>

#include <algorithm>

#include "expander.hpp"

// Births.
namespace sparkjit::motion {
namespace {

class Spawn {
 public:
  explicit Spawn(const Use& use) : use_(use), expander_(use.expander), tree_(use.tree) {}

  void expand() {
    const Operand prototype = expander_.sprite.scoped(
        as_sprite(expander_, own(use_.name_at(0), use_.arguments[0]), use_.arguments.data()));
    read_keywords();
    if (given_[into] == nullptr) {
      expander_.errors.fault("'spawn' needs ':into' and a list, since a sprite in no list is dropped");
      return;
    }
    const Operand list = list_at(use_, *given_[into]);
    const NameId list_name =
        own(name(expander_.expand_fixed_name(*given_[into], use_.scope)), *given_[into]).value;
    stays_in_world_ = expander_.facts.has_instances() && !expander_.facts.local_lists.contains(list_name);
    const Operand children =
        tree_.select(tree_.compute(Op::alive, Kind::flag, {prototype}), count_children(), integer(0));
    Node births = tree_.collect([&] {
      const Operand seed = tree_.compute(Op::seed, Kind::integer, {expander_.sprite.run_count()},
                                         expander_.sprite.next_draw());
      const Operand is_along =
          given_[along] != nullptr ? expander_.expand_condition(*given_[along], use_.scope) : flag(false);
      auto [routine, operands] = expander_.sprite.make_routine(
          "in a spawn's keywords", std::array{Kind::integer}, [&](std::span<const Operand> inputs) {
            set_up_child(tree_.to_number(inputs[0]), children, is_along);
            return std::vector<Operand>();
          });
      operands.insert(operands.begin(), {prototype, list, children, seed});
      tree_.emit({.kind = NodeKind::spawn, .index = routine, .operands = std::move(operands)});
    });
    tree_.branch(tree_.less(integer(0), children), std::move(births));
  }

 private:
  enum Keyword : std::size_t { into, count, rate, along, let, first_property };

  Operand own(Operand id, const Datum& where) {
    if (std::optional<std::string> fault =
            id.is_slot ? std::nullopt : expander_.symbols.fault_if_outer(id.value))
      expander_.errors.fault(&where, std::move(*fault));
    return id;
  }

  void read_keywords() {
    std::vector<std::string> words{":into", ":count", ":rate", ":along", ":let"};
    for (const std::string_view property : expander_.schema.names())
      words.push_back(fmt::format(":{}", property));
    given_ = expander_.read_keywords(use_.arguments.subspan(1), {words.begin(), words.end()}, "spawn");
    for (std::size_t n = first_property; n < words.size(); ++n) {
      if (given_[n] != nullptr) settings_.emplace_back(given_[n], *expander_.schema.use(words[n].substr(1)));
    }
    std::ranges::sort(settings_);
  }

  Operand count_children() {
    const auto value = [&](Keyword keyword) {
      return expander_.types.as_number(expander_.expand(*given_[keyword], use_.scope));
    };
    if (given_[count] != nullptr && given_[rate] != nullptr)
      expander_.errors.fault("give ':count' or ':rate', not both");
    if (given_[rate] == nullptr)
      return given_[count] != nullptr ? tree_.compute(Op::to_integer, Kind::integer, {value(count)})
                                      : integer(1);
    // What is owed is kept in children a second, so whole rates add up exactly.
    const Operand owed = tree_.lifelong(Kind::number), asked = value(rate);
    wanted_ = tree_.select(tree_.less(number(0), asked), asked, number(0));
    const Operand total = tree_.add(owed, wanted_);
    const Operand whole = tree_.compute(Op::floor, Kind::number, {tree_.divide(total, steps_)});
    const Operand left = tree_.subtract(total, tree_.multiply(whole, steps_));
    const Operand rest = tree_.select(tree_.less(number(0), left), left, number(0));
    // A child is born each time that it passes the threshold, on its way round from 0 to `steps_`.
    const Operand threshold = birth_threshold();
    const auto passed = [&](Operand amount) {
      return tree_.select(tree_.less(amount, threshold), number(0), number(1));
    };
    const Operand had_passed = passed(owed);
    until_birth_ = tree_.subtract(tree_.add(threshold, tree_.multiply(had_passed, steps_)), owed);
    tree_.assign(owed, rest);
    return tree_.compute(Op::to_integer, Kind::integer,
                         {tree_.add(whole, tree_.subtract(passed(rest), had_passed))});
  }

  /// The emitter's own phase, which is the same draw in every run.
  Operand birth_threshold() {
    const std::uint32_t site = expander_.sprite.next_draw();
    return expander_.sprite.shared_variable(fmt::format("threshold {}", site), [&] {
      const Operand unit = tree_.compute(Op::random, Kind::number, {integer(0)}, site);
      return tree_.multiply(tree_.subtract(number(1), unit), steps_);
    });
  }

  /// How far through the spawner's run a child is born, from 0 to 1.
  Operand moment_of(Operand index, Operand children) {
    if (given_[rate] == nullptr) return tree_.divide(index, tree_.to_number(children));
    return tree_.divide(tree_.add(until_birth_, tree_.multiply(index, steps_)), wanted_);
  }

  void set_up_child(Operand index, Operand children, Operand is_along) {
    const Operand part = given_[rate] != nullptr || !is_along.is(0) ? moment_of(index, children) : number(0);
    if (given_[rate] != nullptr)
      expander_.types.set_property(property::first_step,
                                   expander_.call_prelude("%rest-of-step", {Term::of(part)}));
    if (!is_along.is(0)) {
      // A scene's own sprite may start at any tick.
      const auto is_one = [&](std::uint32_t field) {
        return tree_.equal(expander_.sprite.clock(integer(field), Kind::integer), integer(1));
      };
      const Operand is_first_step = is_one(clock_field::step),
                    is_opening = tree_.both(is_first_step, is_one(clock_field::first_to_hear));
      const Term is_first_run = Term::of(
          tree_.select(is_opening, flag(true), tree_.equal(expander_.sprite.run_count(), integer(0))));
      Term before = Term::vector(expander_.sprite.start_of_run(property::xpos),
                                 expander_.sprite.start_of_run(property::ypos));
      if (stays_in_world_) before = expander_.call_prelude("%before-move", {before});
      for (const PropertyId axis : {property::xpos, property::ypos}) {
        const Term now = expander_.sprite.read_property(axis),
                   velocity = expander_.sprite.read_property(axis + property::xvel);
        const Term place = expander_.call_prelude(
            "%along", {is_first_run, Term::of(before.parts[axis]), now, velocity, Term::of(part)});
        // The child's keywords read this as the spawner's position.
        expander_.context.routine->properties[axis] = tree_.select(is_along, place.parts[0], now.parts[0]);
        tree_.when(is_along, [&] { expander_.types.set_property(axis, place); });
      }
    }
    Scope scope = expander_.scopes.open_frame(use_.scope);
    expander_.scopes.bind(scope, "index", Term::of(index));
    if (given_[let] != nullptr) scope = bind_all(expander_, *given_[let], scope);
    for (const auto& [datum, id] : settings_)
      expander_.types.set_property(id, expander_.expand(*datum, scope));
  }

  const Use& use_;
  Expander& expander_;
  TreeBuilder& tree_;
  Operand steps_ = number(static_cast<float>(expander_.facts.rate));
  Operand wanted_, until_birth_;  // For `:rate`, in children a second.
  bool stays_in_world_ = false;   // The child, when its instance moves.
  std::vector<const Datum*> given_;
  std::vector<std::pair<const Datum*, PropertyId>> settings_;
};

Term expand_spawn(const Use& use) {
  Spawn(use).expand();
  return {};
}

constexpr std::array spawn_built_ins{
    BuiltIn{"spawn", 1, many, expand_spawn},
};

}  // namespace

std::span<const BuiltIn> spawn_forms() { return spawn_built_ins; }

}  // namespace sparkjit::motion
