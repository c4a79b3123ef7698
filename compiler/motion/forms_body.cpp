#include <fmt/format.h>

#include <algorithm>

#include "expander.hpp"

// What the prelude's physics words need of a body: its points, its actuators and the sums of its forces.
namespace sparkjit::motion {
namespace {

/// So that `oarlock-left` finds `Oarlock_L`.
std::string loosely(std::string_view spelling) {
  std::string word = fold_case(spelling);
  std::erase_if(word, [](char letter) { return letter == '-' || letter == '_'; });
  for (const std::string_view side : {"left", "right"}) {
    if (word.ends_with(side)) word.resize(word.size() - side.size() + 1);
  }
  return word;
}

/// Reports a name that is none of `known`: at load if it is a constant, else when the program gets here.
Term refuse(Expander& expander, const Term& given, std::string_view what,
            const std::vector<std::string_view>& known) {
  const Operand id = expander.types.as_name(given);
  if (id.is_slot) {
    expander.sprite.fail(fmt::format("{} got a name that is not {}: ", expander.errors.form_name(), what),
                         id);
    return {};
  }
  const std::string& spelling = expander.symbols.spelling(id.value);
  const std::string hint = suggestion(spelling, known);
  return expander.errors.fault(
      given.origin,
      fmt::format(
          "{} is not {}{}", quote(spelling), what,
          hint.empty() && !known.empty() ? fmt::format("; there are: {}", fmt::join(known, ", ")) : hint));
}

/// By its own spelling, or else loosely. Null if there is none.
template <class Part>
const Part* find_part(const std::vector<Part>& parts, NameId id, const Symbols& symbols) {
  auto found = std::ranges::find(parts, id, &Part::name);
  if (found == parts.end())
    found = std::ranges::find(parts, loosely(symbols.spelling(id)),
                              [&](const Part& part) { return loosely(symbols.spelling(part.name)); });
  return found != parts.end() ? &*found : nullptr;
}

template <class Part>
Term refuse_part(Expander& expander, const Term& given, const std::vector<Part>& parts,
                 std::string_view what) {
  std::vector<std::string_view> known;
  known.reserve(parts.size());
  for (const Part& part : parts) known.emplace_back(expander.symbols.spelling(part.name));
  refuse(expander, given, what, known);
  return Term::unknown();
}

/// Compares a name that is not known at load with every known spelling of a part, from the name `first` on.
template <class Part>
Term choose_part(Expander& expander, Operand id, NameId first, const std::vector<Part>& parts,
                 const std::function<Term(const Part&)>& use_part, const std::function<Term()>& otherwise) {
  const Symbols& symbols = expander.symbols;
  while (first < symbols.name_count() && find_part(parts, first, symbols) == nullptr) ++first;
  if (first == symbols.name_count()) return otherwise();
  const Expander::Deeper deeper(expander);
  return expander.types.choose(
      expander.tree.equal(id, name(expander.sprite.intern(symbols.spelling(first)))),
      [&] { return use_part(*find_part(parts, first, symbols)); },
      [&] { return choose_part(expander, id, first + 1, parts, use_part, otherwise); });
}

/// Calls `use_part` for the part that the name stands for, whether that is known at load or not.
template <class Part>
Term with_part(Expander& expander, const Term& given, const std::vector<Part>& parts, std::string_view what,
               const std::function<Term(const Part&)>& use_part) {
  const Operand id = expander.types.as_name(given);
  if (const Part* const part = id.is_slot ? nullptr : find_part(parts, id.value, expander.symbols))
    return use_part(*part);
  // Without its scene, or its target, a program's points cannot be checked.
  if (expander.symbols.accepts_any_name() || given.type == Type::unknown) return Term::unknown();
  if (expander.request.role == Role::level_wide) {
    expander.sprite.read_property(property::xpos);
    return Term::unknown();
  }
  const auto refusal = [&] { return refuse_part(expander, given, parts, what); };
  if (!id.is_slot || parts.empty()) return refusal();
  expander.intern_program_words();
  return choose_part(expander, id, 0, parts, use_part, refusal);
}

Term vector_of(const std::array<float, 2>& point) { return Term::vector(number(point[0]), number(point[1])); }

Term named_argument(const Use& use, std::size_t n) {
  Term term = Term::of(use.name_at(n));
  term.origin = &use.arguments[n];
  return term;
}

const BodyPlan& own_body(Expander& expander) { return expander.facts.bodies[expander.request.body]; }

Term expand_named_point(const Use& use) {
  Expander& expander = use.expander;
  const Operand sprite = use.name_at(0);
  const SceneFacts& facts = expander.facts;
  const BodyPlan& body = is_self(expander, sprite)
                             ? own_body(expander)
                             : facts.bodies[sprite.is_slot ? 0 : facts.body_of_sprite(sprite.value)];
  return with_part<BodyPoint>(expander, use[1], body.points, "a point of this body",
                              [](const BodyPoint& point) { return vector_of(point.at); });
}

/// Both start at 0: the actuator is idle, and its throttle is full.
struct ActuatorState {
  PropertyId mode;   // 1 if it runs, -1 if it was switched off.
  PropertyId slack;  // 1 less the throttle.
};

ActuatorState state_of(Expander& expander, const Actuator& actuator) {
  const auto declare = [&](std::string_view what) {
    return expander.schema.declare(fmt::format("%{} {}", what, expander.symbols.spelling(actuator.name)),
                                   PropertyType::real);
  };
  return {declare("mode"), declare("slack")};
}

void push_with(Expander& expander, const Actuator& actuator, Operand throttle) {
  Term direction = vector_of(actuator.direction);
  if (actuator.is_in_picture)
    direction = Term::of(name(expander.sprite.intern(actuator.direction[1] < 0 ? "up" : "down")));
  expander.call_prelude(
      "%force", {Term::of(name(expander.sprite.intern("%self"))), vector_of(actuator.point), direction,
                 Term::of(expander.tree.multiply(throttle, number(actuator.force)))});
}

Term with_actuator(const Use& use, const std::function<void(const Actuator&, const ActuatorState&)>& act) {
  with_part<Actuator>(use.expander, named_argument(use, 0), own_body(use.expander).actuators,
                      "an actuator of this body", [&](const Actuator& actuator) {
                        act(actuator, state_of(use.expander, actuator));
                        return Term{};
                      });
  return {};
}

void announce(Expander& expander, std::string_view event, const Actuator& actuator) {
  post(expander, Channel::event, name(expander.sprite.intern(event)), Term::of(name(actuator.name)));
}

/// Sets a property and announces it, if that changes it.
void change(Expander& expander, PropertyId id, Operand value, std::string_view event,
            const Actuator& actuator) {
  TreeBuilder& tree = expander.tree;
  tree.when(tree.opposite(tree.equal(expander.sprite.read_property(id).parts[0], value)), [&] {
    expander.types.write_property(id, Term::of(value));
    announce(expander, event, actuator);
  });
}

template <bool on>
Term expand_switch(const Use& use) {
  return with_actuator(use, [&](const Actuator& actuator, const ActuatorState& state) {
    change(use.expander, state.mode, number(on ? 1 : -1), on ? "actuator:on" : "actuator:off", actuator);
  });
}

Term expand_throttle(const Use& use) {
  Expander& expander = use.expander;
  const Operand throttle =
      expander.call_prelude("clamp", {use[1], Term::of(number(-1)), Term::of(number(1))}).parts[0];
  return with_actuator(use, [&](const Actuator& actuator, const ActuatorState& state) {
    change(expander, state.slack, use.tree.subtract(number(1), throttle), "actuator:command", actuator);
    use.tree.when(use.tree.equal(expander.sprite.read_property(state.mode).parts[0], number(0)),
                  [&] { change(expander, state.mode, number(1), "actuator:on", actuator); });
  });
}

Term expand_fire(const Use& use) {
  return with_actuator(use, [&](const Actuator& actuator, const ActuatorState& /*state*/) {
    push_with(use.expander, actuator, number(1));
    announce(use.expander, "actuator:fire", actuator);
  });
}

/// Adds to the force, the torque, or the count of motors at their limit, for the end of this run.
Term expand_add_to_sum(const Use& use) {
  constexpr std::array<std::string_view, 4> sums{"force-x", "force-y", "torque", "at-limit"};
  use.expander.errors.check_has_effects();
  use.expander.sprite.read_property(property::xpos);
  const std::string key = key_of_sum(std::ranges::find(sums, use.arguments[0].word) - sums.begin());
  const Operand value = use.number_at(1),
                sum = use.expander.sprite.shared_variable(key, [&] { return use.tree.variable(number(0)); });
  use.tree.assign(sum, use.tree.add(sum, value));
  return {};
}

Term expand_push_other(const Use& use) {
  std::vector fields{as_sprite(use.expander, use.name_at(0), nullptr)};
  for (std::size_t n = 1; n < push_field::count; ++n) fields.push_back(use.number_at(n));
  use.expander.sprite.send({Channel::push}, std::move(fields));
  return {};
}

Term expand_refuse(const Use& use) {
  std::vector<std::string_view> known;
  for (const Datum& word : use.arguments.subspan(2)) known.emplace_back(word.text);
  return refuse(use.expander, use[0], use.arguments[1].text, known);
}

/// Known at load, but for a value from outside the program.
Term expand_is_name(const Use& use) {
  const Term value = use[0];
  if (value.type != Type::any) return Term::of(flag(value.type == Type::name));
  return Term::of(use.tree.equal(value.parts[any_part::tag], integer(static_cast<Word>(Tag::name))));
}

/// Whether the scene stores a property, which this does not make it do.
Term expand_uses(const Use& use) {
  return Term::of(flag(use.expander.schema.find(use.arguments[0].word).has_value()));
}

/// A name that some zone has, as its own or as its medium.
Term expand_known_zone(const Use& use) {
  Expander& expander = use.expander;
  const bool is_medium = use.arguments[1].word == "medium";
  const std::set<NameId>& names = is_medium ? expander.facts.media : expander.facts.zone_names;
  Term given = Term::of(use.name_at(0));
  if (given.parts[0].is_slot || names.contains(given.parts[0].value) || expander.symbols.accepts_any_name())
    return given;
  std::vector<std::string_view> known;
  known.reserve(names.size());
  for (const NameId id : names) known.emplace_back(expander.symbols.spelling(id));
  return refuse(expander, given, is_medium ? "the medium of a zone" : "a zone", known);
}

constexpr std::array body_built_ins{
    BuiltIn{"%known-zone", 2, 2, expand_known_zone},
    BuiltIn{"command", 2, 2, expand_throttle},
    BuiltIn{"actuator-on", 1, 1, expand_switch<true>},
    BuiltIn{"actuator-off", 1, 1, expand_switch<false>},
    BuiltIn{"fire", 1, 1, expand_fire},
    BuiltIn{"%named-point", 2, 2, expand_named_point},
    BuiltIn{"%add-to", 2, 2, expand_add_to_sum},
    BuiltIn{"%push-other", 5, 5, expand_push_other},
    BuiltIn{"%refuse", 2, many, expand_refuse},
    BuiltIn{"%uses", 1, 1, expand_uses},
    BuiltIn{"%is-self", 1, 1,
            [](const Use& use) { return Term::of(flag(is_self(use.expander, use.name_at(0)))); }},
    BuiltIn{"%name", 1, 1, [](const Use& use) { return Term::of(use.name_at(0)); }},
    BuiltIn{"%is-name", 1, 1, expand_is_name},
    BuiltIn{"%picture-height", 0, 0,
            [](const Use& use) { return Term::of(number(use.expander.facts.picture_height)); }},
    BuiltIn{"%count-run", 0, 0,
            [](const Use& use) {
              const Operand tick = use.tree.compute(Op::property, Kind::integer, {}, property::tick);
              use.tree.emit({.kind = NodeKind::set_property,
                             .index = property::tick,
                             .operands = {use.tree.add(tick, integer(1))}});
              return Term{};
            }},
};

}  // namespace

void push_with_actuators(Expander& expander) {
  TreeBuilder& tree = expander.tree;
  for (const Actuator& actuator : own_body(expander).actuators) {
    const ActuatorState state = state_of(expander, actuator);
    tree.when(tree.less(number(0), expander.sprite.read_property(state.mode).parts[0]), [&] {
      push_with(expander, actuator,
                tree.subtract(number(1), expander.sprite.read_property(state.slack).parts[0]));
    });
  }
}

std::span<const BuiltIn> body_forms() { return body_built_ins; }

}  // namespace sparkjit::motion
