#include <fmt/format.h>

#include <algorithm>

#include "expander.hpp"

// Other sprites, births and deaths, collisions, flows and commands.
namespace sparkjit::motion {
namespace {

Operand list_at(const Use& use, const Datum& datum, bool may_be_map = false) {
  Expander& expander = use.expander;
  const NameId id = expander.expand_fixed_name(datum, use.scope);
  if (id != 0 && !(may_be_map && expander.symbols().map_of(id))) {
    if (std::optional<std::string> fault = expander.symbols().fault_as_list(id))
      expander.fault(&datum, std::move(*fault));
  }
  return expander.as_operand(name(id));
}

/// A function that the host applies has no world to look at, so its caller looks for it.
Term look_at_other(const Use& use, Op op, Kind kind, Operand sprite, PropertyId id = 0) {
  Operand seen;
  const auto look = [&] {
    seen = use.tree.compute(op, kind, {as_sprite(use.expander, sprite, use.arguments.data())}, id);
  };
  const Context::Apart* const apart = use.expander.context.apart;
  if (apart == nullptr || apart->where != in_host_function) {
    look();
  } else if (!sprite.is_slot || sprite.value < apart->first_slot) {
    use.tree.emit_into(*apart->reads, look);
  } else {
    return use.expander.fault(use.arguments.data(),
                              "a function for the host cannot choose which sprite to look at");
  }
  return Term::of(seen);
}

Term expand_of(const Use& use) {
  Expander& expander = use.expander;
  const Operand sprite = use.name_at(0);
  const Datum& symbol = use.arguments[1];
  const std::optional<PropertyId> id = symbol.is_symbol() ? expander.find_property(symbol) : std::nullopt;
  if (!id)
    return expander.fault(&symbol, "'of' takes a sprite, then a property" +
                                       suggestion(symbol.text, expander.symbols().property_names()));
  if (is_self(expander, sprite)) return expander.read_property(*id);
  const bool is_name = expander.symbols().properties()[*id].type == PropertyType::name;
  return look_at_other(use, Op::seen, is_name ? Kind::name : Kind::number, sprite, *id);
}

Term expand_count(const Use& use) {
  const Operand list = list_at(use, use.arguments[0]);
  use.expander.catalog.counted_lists.insert(use.expander.expand_fixed_name(use.arguments[0], use.scope));
  return Term::of(use.tree.to_number(use.expander.name_row(list, name_field::members, Kind::integer)));
}

Term expand_destroy(const Use& use) {
  use.expander.check_has_effects();
  use.expander.read_property(property::xpos);
  use.tree.emit({.kind = NodeKind::destroy});
  return {};
}

class Spawn {
 public:
  explicit Spawn(const Use& use) : use_(use), expander_(use.expander), tree_(use.tree) {}

  void expand() {
    const Operand prototype = as_sprite(expander_, use_.name_at(0), use_.arguments.data());
    read_keywords();
    if (given_[into] == nullptr) {
      expander_.fault("'spawn' needs ':into' and a list, since a sprite in no list is dropped");
      return;
    }
    const Operand list = list_at(use_, *given_[into]);
    const Operand children =
        tree_.select(tree_.compute(Op::alive, Kind::flag, {prototype}), count_children(), integer(0));
    Node births = tree_.collect([&] {
      const Operand seed =
          tree_.compute(Op::seed, Kind::integer, {expander_.run_count()}, expander_.next_draw());
      const Operand is_along =
          given_[along] != nullptr ? expander_.expand_condition(*given_[along], use_.scope) : flag(false);
      auto [routine, operands] = expander_.make_routine(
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

  void read_keywords() {
    std::vector<std::string> words{":into", ":count", ":rate", ":along", ":let"};
    for (const std::string_view property : expander_.symbols().property_names())
      words.push_back(fmt::format(":{}", property));
    given_ = expander_.read_keywords(use_.arguments.subspan(1), {words.begin(), words.end()}, "spawn");
    for (std::size_t n = first_property; n < words.size(); ++n) {
      if (given_[n] != nullptr)
        settings_.emplace_back(given_[n], *expander_.symbols().use_property(words[n].substr(1)));
    }
    std::ranges::sort(settings_);
  }

  Operand count_children() {
    const auto value = [&](Keyword keyword) {
      return expander_.as_number(expander_.expand(*given_[keyword], use_.scope));
    };
    if (given_[count] != nullptr && given_[rate] != nullptr)
      expander_.fault("give ':count' or ':rate', not both");
    if (given_[rate] == nullptr)
      return given_[count] != nullptr ? tree_.compute(Op::to_integer, Kind::integer, {value(count)})
                                      : integer(1);
    // What is owed is kept in children a second, so whole rates add up exactly.
    const Operand owed = tree_.lifelong(Kind::number), wanted = value(rate),
                  steps = number(static_cast<float>(expander_.catalog.rate));
    const Operand total = tree_.add(owed, tree_.select(tree_.less(number(0), wanted), wanted, number(0)));
    const Operand whole = tree_.compute(Op::floor, Kind::number, {tree_.divide(total, steps)});
    const Operand rest = tree_.subtract(total, tree_.multiply(whole, steps));
    tree_.assign(owed, tree_.select(tree_.less(number(0), rest), rest, number(0)));
    return tree_.compute(Op::to_integer, Kind::integer, {whole});
  }

  void set_up_child(Operand index, Operand children, Operand is_along) {
    if (!is_along.is(0)) {
      const Operand part = tree_.divide(index, tree_.to_number(children));
      for (const PropertyId axis : {property::xpos, property::ypos}) {
        const Term now = expander_.read_property(axis),
                   velocity = expander_.read_property(axis + property::xvel);
        const Term place = expander_.call_prelude(
            "%along", {Term::of(expander_.start_of_run(axis)), now, velocity, Term::of(part)});
        // The child's keywords read this as the spawner's position.
        expander_.context.apart->properties[axis] = tree_.select(is_along, place.parts[0], now.parts[0]);
        tree_.when(is_along, [&] { expander_.set_property(axis, place); });
      }
    }
    Scope scope = expander_.open_frame(use_.scope);
    expander_.bind(scope, "index", Term::of(index));
    if (given_[let] != nullptr) scope = bind_all(expander_, *given_[let], scope);
    for (const auto& [datum, id] : settings_) expander_.set_property(id, expander_.expand(*datum, scope));
  }

  const Use& use_;
  Expander& expander_;
  TreeBuilder& tree_;
  std::vector<const Datum*> given_;
  std::vector<std::pair<const Datum*, PropertyId>> settings_;
};

Operand last_hit(Expander& expander, std::size_t part) {
  return expander.shared_variable(fmt::format("hit {}", part),
                                  [&] { return expander.tree.lifelong(Kind::number); });
}

template <std::size_t first>
Term expand_last_hit(const Use& use) {
  // In braces, since saves number bindings as they are made, and a call's arguments have no set order.
  const std::array parts{last_hit(use.expander, first), last_hit(use.expander, first + 1)};
  return Term::vector(use.tree.read(parts[0]), use.tree.read(parts[1]), number(0), flag(true));
}

Term expand_touching(const Use& use) {
  Expander& expander = use.expander;
  TreeBuilder& tree = use.tree;
  const Operand target = list_at(use, use.arguments[0], true);
  expander.catalog.obstacles.insert(expander.expand_fixed_name(use.arguments[0], use.scope));
  const PropertyId box = expander.symbols().use_box();
  const auto read = [&](PropertyId id) { return expander.read_property(id).parts[0]; };
  const Operand dt = number(static_cast<float>(1 / expander.catalog.rate));
  const std::array start{expander.start_of_run(property::xpos), expander.start_of_run(property::ypos)};
  const std::array move{tree.multiply(read(property::xvel), dt), tree.multiply(read(property::yvel), dt)};
  const Operand key = expander.request().role == Role::targeted
                          ? tree.lookup(world_table::clock, integer(clock_field::target_key), Kind::integer)
                          : tree.compute(Op::key, Kind::integer, {});
  const std::vector<Operand> answers =
      expander.call({Channel::collision},
                    {target, key, tree.add(start[0], read(box)), tree.add(start[1], read(box + 1)), move[0],
                     move[1], read(box + 2), read(box + 3)},
                    std::array{Kind::flag, Kind::number, Kind::number, Kind::number});
  tree.when(answers[collision_answer::hit], [&] {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const Operand normal = answers[collision_answer::normal_x + axis];
      const Term contact = expander.call_prelude(
          "%contact",
          {Term::of(start[axis]), Term::of(tree.multiply(move[axis], answers[collision_answer::time])),
           Term::of(normal), Term::of(read(box + axis)), Term::of(read(box + 2 + axis))});
      tree.assign(last_hit(expander, axis), contact.parts[0]);
      tree.assign(last_hit(expander, 2 + axis), normal);
    }
  });
  return Term::of(answers[collision_answer::hit]);
}

void set_flow(Expander& expander, Operand flow, std::uint32_t field, Operand value) {
  expander.send({.channel = Channel::flow, .detail = field}, {flow, value});
}

Term expand_flow_source(const Use& use) {
  Expander& expander = use.expander;
  const Operand flow = use.name_at(0);
  const std::vector<const Datum*> given =
      expander.read_keywords(use.arguments.subspan(1),
                             {":kind", ":strength", ":at", ":direction", ":reach", ":size"}, "flow-source");
  expander.send({Channel::flow_source}, {flow});
  constexpr std::array fields{flow_field::kind,        flow_field::strength, flow_field::x,
                              flow_field::direction_x, flow_field::reach,    flow_field::size};
  for (std::size_t n = 0; n < given.size(); ++n) {
    if (given[n] == nullptr) continue;
    Term value = fields[n] == flow_field::kind ? Term::of(expander.expand_name(*given[n], use.scope))
                                               : expander.expand(*given[n], use.scope);
    value.origin = given[n];
    if (fields[n] == flow_field::kind) value = expander.call_prelude("%flow-kind", {value});
    if (fields[n] == flow_field::direction_x) value = expander.call_prelude("%flow-direction", {value});
    if (fields[n] == flow_field::x || fields[n] == flow_field::direction_x) {
      value = expander.as_vector(value);
      set_flow(expander, flow, fields[n], value.parts[0]);
      set_flow(expander, flow, fields[n] + 1, value.parts[1]);
    } else {
      set_flow(expander, flow, fields[n], expander.as_number(value));
    }
  }
  return {};
}

Term expand_flow_move(const Use& use) {
  Expander& expander = use.expander;
  std::vector fields{use.name_at(0)};
  const Term path = use[1];
  if (path.type != Type::list && path.type != Type::unknown)
    return expander.fault(&use.arguments[1], "expected points, such as (list (vec 0 0) (vec 80 0))");
  fields.push_back(use.number_at(2));
  for (const Term& item : path.items) {
    const Term point = expander.as_vector(item);
    fields.insert(fields.end(), {point.parts[0], point.parts[1]});
  }
  expander.send({Channel::flow_path}, std::move(fields));
  return {};
}

Term expand_command(const Use& use) {
  Expander& expander = use.expander;
  Site site{.channel = Channel::command,
            .texts = {fold_case(
                expander.symbols().spelling(expander.expand_fixed_name(use.arguments[0], use.scope)))}};
  if (is_barred_command(site.texts[0]))
    return expander.fault(use.arguments.data(), "a program may never call " + quote(site.texts[0]));
  if (!expander.request().is_owner && (site.texts[0] == "motion.run" || site.texts[0] == "motion.eval"))
    return expander.fault(use.arguments.data(),
                          "this runs a source as the owner, so only the owner may call it");
  std::vector<Operand> fields;
  for (std::size_t n = 1; n < use.arguments.size(); n += 2) {
    const Datum& key = use.arguments[n];
    if (!key.is_keyword() || n + 1 == use.arguments.size())
      return expander.fault(&key, "a command's arguments are pairs of :key and value");
    site.texts.push_back(key.word.substr(1));
    std::ranges::copy(expander.as_any(use[n + 1]).parts, std::back_inserter(fields));
  }
  expander.send(std::move(site), std::move(fields));
  return {};
}

template <std::uint32_t table>
Term expand_each_row(const Use& use) {
  for_each_row(use.expander, table, [&](const Term& row) {
    Scope scope = use.expander.open_frame(use.scope);
    use.expander.bind(scope, use.arguments[0].word, row);
    use.expander.expand_body(use.arguments.subspan(1), scope);
  });
  return {};
}

/// The prelude names fields as world_tables.hpp does.
Term expand_field(const Use& use) {
  const Term row = use[0];
  const std::uint32_t table = row.parts[0].value;
  const std::span<const std::string_view> names =
      table == world_table::flows ? std::span<const std::string_view>(flow_field::names) : zone_field::names;
  const std::string& word = use.arguments[1].word;
  const Operand field = integer(std::ranges::find(names, word) - names.begin());
  return Term::of(use.tree.lookup(table, use.tree.add(row.parts[1], field),
                                  word == "name" || word == "medium" ? Kind::name : Kind::number));
}

constexpr std::array world_words{
    BuiltIn{"spawn", 1, many,
            [](const Use& use) {
              Spawn(use).expand();
              return Term{};
            }},
    BuiltIn{"destroy", 0, 0, expand_destroy},
    BuiltIn{"of", 2, 2, expand_of},
    BuiltIn{"alive", 1, 1,
            [](const Use& use) {
              const Operand sprite = use.name_at(0);
              if (is_self(use.expander, sprite)) return Term::of(flag(true));
              return look_at_other(use, Op::alive, Kind::flag, sprite);
            }},
    BuiltIn{"count", 1, 1, expand_count},
    BuiltIn{"touching", 1, 1, expand_touching},
    BuiltIn{"hit-pos", 0, 0, expand_last_hit<0>},
    BuiltIn{"hit-normal", 0, 0, expand_last_hit<2>},
    BuiltIn{"flow-source", 1, many, expand_flow_source},
    BuiltIn{"flow-move", 3, 3, expand_flow_move},
    BuiltIn{"cmd", 1, many, expand_command},
    BuiltIn{"%set-flow", 3, 3,
            [](const Use& use) {
              const Operand flow = use.name_at(0);
              set_flow(
                  use.expander, flow,
                  std::ranges::find(flow_field::names, use.arguments[1].word) - flow_field::names.begin(),
                  use.number_at(2));
              return Term{};
            }},
    BuiltIn{"%each-flow", 1, many, expand_each_row<world_table::flows>},
    BuiltIn{"%each-zone", 1, many, expand_each_row<world_table::zones>},
    BuiltIn{"%field", 2, 2, expand_field},
};

}  // namespace

bool is_self(Expander& expander, Operand id) {
  // The prelude says `%self`, since a scene may name a sprite `self`.
  return id.is(expander.intern("%self")) ||
         (id.is(expander.intern("self")) && !expander.symbols().is_sprite(id.value));
}

Operand as_sprite(Expander& expander, Operand id, const Datum* where) {
  if (!id.is_slot) {
    if (std::optional<std::string> fault = expander.symbols().fault_as_sprite(id.value))
      expander.fault(where, std::move(*fault));
  }
  return expander.as_operand(id);
}

void for_each_row(Expander& expander, std::uint32_t table, const std::function<void(const Term&)>& body) {
  TreeBuilder& tree = expander.tree;
  const bool is_flow = table == world_table::flows;
  const Operand rows = tree.lookup(world_table::clock,
                                   integer(is_flow ? clock_field::flows : clock_field::zones), Kind::integer);
  const auto expand_row = [&](Operand index) {
    body({Type::row,
          {integer(table),
           tree.multiply(index, integer(is_flow ? flow_field::names.size() : zone_field::names.size()))}});
  };
  // Outside a loop, a flow's fields are read once for a whole block.
  const Operand unrolled = integer(is_flow ? std::min(expander.catalog.scene_flows, 3U) : 0);
  for (Word row = 0; row < unrolled.value; ++row) expand_row(integer(row));
  tree.each(tree.subtract(rows, unrolled), [&](Operand index) { expand_row(tree.add(index, unrolled)); });
}

std::span<const BuiltIn> world_forms() { return world_words; }

}  // namespace sparkjit::motion
