#include <fmt/format.h>

#include <algorithm>

#include "expander.hpp"

// What a program hears and says: events, parameters, triggers and the blackboard.
namespace sparkjit::motion {
namespace {

/// The first step whose events this run hears. So a sprite hears each event once, however often it is run.
Operand first_unheard(Expander& expander) {
  TreeBuilder& tree = expander.tree;
  return expander.sprite.shared_variable("first unheard", [&] {
    const Operand kept = tree.lifelong(Kind::integer), first = tree.read(kept);
    tree.code().first_unheard = kept.value;
    const auto clock = [&](std::uint32_t field) {
      return expander.sprite.clock(integer(field), Kind::integer);
    };
    const Operand is_newborn =
        tree.less(number(0), tree.compute(Op::property, Kind::number, {}, property::first_step));
    const Operand starts = tree.both(tree.equal(first, integer(0)), tree.opposite(is_newborn));
    const Operand next_step = tree.add(clock(clock_field::step), integer(1));
    tree.assign(kept, tree.select(starts, clock(clock_field::first_to_hear), next_step));
    return first;
  });
}

/// Where the sprite was as its last run began.
Operand last_position(Expander& expander, PropertyId axis) {
  const Operand now = expander.sprite.start_of_run(axis);
  return expander.sprite.shared_variable(fmt::format("last {}", axis), [&] {
    const Operand kept = expander.tree.lifelong(Kind::number), last = expander.tree.read(kept);
    expander.tree.assign(kept, now);
    return last;
  });
}

/// Zone events are not posted: each sprite that listens works out its own crossings.
void for_each_crossing(Expander& expander, bool entering, const std::function<void(const Term&)>& handle) {
  TreeBuilder& tree = expander.tree;
  expander.sprite.read_property(property::xpos);
  // One after the other, since saves number bindings as they are made.
  const Operand last_x = last_position(expander, property::xpos);
  const Term before = Term::vector(last_x, last_position(expander, property::ypos));
  const Term now = Term::vector(expander.sprite.start_of_run(property::xpos),
                                expander.sprite.start_of_run(property::ypos));
  for_each_row(expander, world_table::zones, [&](const Term& zone) {
    const Term crossed =
        expander.call_prelude("%entered", {zone, entering ? before : now, entering ? now : before});
    tree.when(crossed.parts[0], [&] {
      handle(expander.types.as_any(Term::of(tree.lookup(world_table::zones, zone.parts[1], Kind::name))));
    });
  });
}

void for_each_event(Expander& expander, const Datum& event, const Scope& scope,
                    const std::function<void(const Term&)>& handle) {
  TreeBuilder& tree = expander.tree;
  const NameId id = expander.expand_fixed_name(event, scope);
  const std::string word = fold_case(expander.symbols.spelling(id));
  if (word == "zone:enter" || word == "zone:exit")
    return for_each_crossing(expander, word == "zone:enter", handle);
  expander.sprite.links.heard_events.insert(id);
  const Operand unheard = first_unheard(expander);
  const Operand first = expander.sprite.name_row(name(id), name_field::first_payload, Kind::integer);
  tree.each(expander.sprite.name_row(name(id), name_field::events, Kind::integer), [&](Operand index) {
    const Operand row = tree.multiply(tree.add(first, index), integer(payload_field::count));
    const auto field = [&](std::uint32_t index_in_row, Kind kind) {
      return tree.lookup(world_table::payloads, tree.add(row, integer(index_in_row)), kind);
    };
    // By their difference, since counts of steps wrap.
    tree.when(tree.less(tree.subtract(unheard, field(payload_field::step, Kind::integer)), integer(1)),
              [&] { handle(any_from(field)); });
  });
}

Scope with_event(Expander& expander, const Scope& outer, const Term& payload) {
  Scope scope = expander.scopes.open_frame(outer);
  expander.scopes.bind(scope, "event", payload);
  return scope;
}

/// A filter is a condition on `event`, a function of the payload, or a value that it must equal.
Operand passes_filter(const Use& use, const Term& payload) {
  Expander& expander = use.expander;
  if (use.arguments.size() < 2) return flag(true);
  const NestedContext nested(expander.context);
  expander.context.cannot_wait = "in a filter";
  const Datum& datum = use.arguments[1];
  const Scope scope = with_event(expander, use.scope, payload);
  const Term filter = expander.expand(datum, scope);
  if (filter.type == Type::function)
    return expander.types.as_condition(expander.apply(*filter.closure, {payload}));
  return filter.type == Type::flag ? filter.parts[0]
                                   : expander.types.equal(payload, filter, Types::NoValue::differs);
}

Term expand_wait_event(const Use& use) {
  Expander& expander = use.expander;
  TreeBuilder& tree = use.tree;
  expander.errors.check_may_wait();
  const auto not_yet = [&] {
    const Operand waiting = tree.variable(flag(true));
    for_each_event(expander, use.arguments[0], use.scope, [&](const Term& payload) {
      tree.when(waiting, [&] {
        tree.when(passes_filter(use, payload), [&] {
          tree.assign(waiting, flag(false));
          for (const Term& variable : expander.context.events) expander.types.assign(variable, payload);
        });
      });
    });
    return waiting;
  };
  tree.sustain(true, not_yet, always, [] {});
  return expander.context.events.back().copied(tree);
}

void expand_handler(Expander& expander, const Datum& form, const Scope& scope) {
  const NestedContext nested(expander.context);
  expander.context.form = &form;
  expander.context.cannot_wait = "in a handler";
  if (form.items.size() < 2) {
    expander.errors.fault("a handler is (on name body...)");
    return;
  }
  for_each_event(expander, form.items[1], scope, [&](const Term& payload) {
    expander.expand_body(Forms(form.items).subspan(2), with_event(expander, scope, payload));
  });
}

/// Here nothing follows the handler in its form, so it is only checked.
Term expand_lone_handler(const Use& use) {
  with_handlers(use.expander, {&use.form, 1}, use.scope, [] {});
  return {};
}

template <Channel channel>
Term expand_post(const Use& use) {
  const Operand id = use.name_at(0);
  post(use.expander, channel, id, use.arguments.size() > 1 ? use[1] : Term{});
  return {};
}

/// Who writes to the blackboard, and how many writes this run has made before.
std::array<Operand, 2> next_write(Expander& expander) {
  TreeBuilder& tree = expander.tree;
  const Operand writes = expander.sprite.shared_variable("writes", [&] { return tree.variable(integer(0)); });
  const Operand order = tree.read(writes);
  tree.assign(writes, tree.add(order, integer(1)));
  return {tree.compute(Op::key, Kind::integer, {}), order};
}

Term read_named(Expander& expander, Operand id, std::uint32_t field) {
  if (field == name_field::parameter && !id.is_slot) expander.sprite.links.read_parameters.insert(id.value);
  return any_from(
      [&](std::uint32_t part, Kind kind) { return expander.sprite.name_row(id, field + part, kind); });
}

Term read_trigger(Expander& expander, Operand id) {
  return Term::of(
      expander.tree.less(integer(0), expander.sprite.name_row(id, name_field::trigger, Kind::integer)));
}

Term compare_parameter(Expander& expander, const Term& parameter, const Datum* op, const Term& value) {
  constexpr std::array<std::string_view, 7> ops{"==", "=", "!=", "<", "<=", ">", ">="};
  const std::size_t index = op == nullptr ? 0 : std::ranges::find(ops, op->text) - ops.begin();
  if (index == ops.size())
    return expander.errors.fault(op, fmt::format("\"op\" is one of {}", fmt::join(ops, " ")));
  if (index < 3) {
    // A parameter that was never set is 0 or false, as it is everywhere else.
    const bool is_plain = value.type == Type::flag || value.type == Type::number;
    const Operand same =
        expander.types.equal(is_plain ? expander.types.as_type(parameter, value.type) : parameter, value);
    return Term::of(index < 2 ? same : expander.tree.opposite(same));
  }
  std::vector sides{expander.types.as_number(parameter), expander.types.as_number(value)};
  if (index > 4) std::swap(sides[0], sides[1]);
  return Term::of(expander.tree.compute(index % 2 == 0 ? Op::less_equal : Op::less, Kind::flag, sides));
}

constexpr std::array event_built_ins{
    BuiltIn{"wait-event", 1, 2, expand_wait_event},
    BuiltIn{"on", 1, many, expand_lone_handler},
    BuiltIn{"event", 0, 0,
            [](const Use& use) { return use.expander.context.events.back().copied(use.tree); }},
    BuiltIn{"emit", 1, 2, expand_post<Channel::event>},
    BuiltIn{"bb-set!", 2, 2, expand_post<Channel::blackboard>},
    BuiltIn{"bb-add!", 2, 2,
            [](const Use& use) {
              use.expander.sprite.send({Channel::addition}, {use.name_at(0), use.number_at(1)});
              return Term{};
            }},
    BuiltIn{"bb", 1, 1,
            [](const Use& use) { return read_named(use.expander, use.name_at(0), name_field::blackboard); }},
    BuiltIn{"param", 1, 1,
            [](const Use& use) { return read_named(use.expander, use.name_at(0), name_field::parameter); }},
    BuiltIn{"trigger", 1, 1, [](const Use& use) { return read_trigger(use.expander, use.name_at(0)); }},
};

}  // namespace

void post(Expander& expander, Channel channel, Operand id, const Term& payload) {
  std::vector<Operand> fields = expander.types.as_any(payload).parts;
  fields.insert(fields.begin(), id);
  for (const Operand& field : channel == Channel::event ? expander.sprite.position() : next_write(expander))
    fields.push_back(field);
  expander.sprite.send({channel}, std::move(fields));
}

void with_handlers(Expander& expander, Forms body_forms, const Scope& scope,
                   const TreeBuilder::Emitter& body) {
  const auto is_handler = [&](const Datum& form) { return expander.scopes.is_built_in(form, "on", scope); };
  if (std::ranges::none_of(body_forms, is_handler)) return body();
  expander.errors.check_may_wait();
  const auto handle_events = [&] {
    for (const Datum& form : body_forms) {
      if (is_handler(form)) expand_handler(expander, form, scope);
    }
    return always();
  };
  expander.tree.sustain(false, handle_events, always, body);
}

void with_own_handlers(const Use& use, std::size_t first,
                       const std::function<void(const TreeBuilder::Emitter&)>& expand_form) {
  const Forms body = use.arguments.subspan(first);
  with_handlers(use.expander, body, use.scope, [&] {
    expand_form([&] {
      for (const Datum& form : body) {
        if (!use.expander.scopes.is_built_in(form, "on", use.scope))
          use.expander.expand_statement(form, use.scope);
      }
    });
  });
}

Term expand_object(Expander& expander, const Datum& object, const Scope& scope) {
  const std::vector<std::string_view> keys{"param", "op", "value", "trigger", "stateTime", "finished"};
  std::array<const Datum*, 6> values{};
  for (std::size_t n = 0; n < object.items.size(); n += 2) {
    const Datum& key = object.items[n];
    const std::size_t index = std::ranges::find(keys, fold_case(key.text), fold_case) - keys.begin();
    if (index == keys.size())
      return expander.errors.fault(&key,
                                   "a condition has no key " + quote(key.text) + suggestion(key.text, keys));
    values[index] = &object.items[n + 1];
  }
  const auto [parameter, op, value, trigger, state_time, finished] = values;
  const Context& context = expander.context;
  if (parameter != nullptr && trigger == nullptr && state_time == nullptr && finished == nullptr &&
      (op == nullptr || value != nullptr)) {
    Term read = read_named(expander, expander.expand_name(*parameter, scope), name_field::parameter);
    return value == nullptr ? Term::of(expander.types.as_condition(read))
                            : compare_parameter(expander, read, op, expander.expand(*value, scope));
  }
  if (object.items.size() != 2 || op != nullptr || value != nullptr) {
    return expander.errors.fault(
        R"(a condition has one of "param" (with "op" and "value"), "trigger", "stateTime" and "finished")");
  }
  if (trigger != nullptr) return read_trigger(expander, expander.expand_name(*trigger, scope));
  if (!context.state_finished)
    return expander.errors.fault("this condition has a meaning only inside 'states'");
  if (finished != nullptr)
    return Term::of(expander.tree.equal(expander.tree.read(*context.state_finished),
                                        expander.expand_condition(*finished, scope)));
  const Operand wanted = expander.types.as_number(expander.expand(*state_time, scope));
  return Term::of(expander.tree.compute(Op::less_equal, Kind::flag, {wanted, context.state_time()}));
}

std::span<const BuiltIn> event_forms() { return event_built_ins; }

}  // namespace sparkjit::motion
