#include <algorithm>

#include "expander.hpp"

// Other sprites, lists, death and commands.
namespace sparkjit::motion {
namespace {

/// A function that the host applies has no world to look at, so its caller looks for it.
Term look_at_other(const Use& use, Op op, Kind kind, Operand sprite, PropertyId id = 0) {
  Operand seen;
  const auto look = [&] {
    seen = use.tree.compute(
        op, kind, {use.expander.sprite.scoped(as_sprite(use.expander, sprite, use.arguments.data()))}, id);
  };
  const RoutineScope* const routine = use.expander.context.routine;
  if (routine == nullptr || routine->where != in_host_function) {
    look();
  } else if (!sprite.is_slot || sprite.value < routine->first_slot) {
    use.tree.emit_into(*routine->reads, look);
  } else {
    return use.expander.errors.fault(use.arguments.data(),
                                     "a function for the host cannot choose which sprite to look at");
  }
  return Term::of(seen);
}

Term expand_of(const Use& use) {
  Expander& expander = use.expander;
  const Operand sprite = use.name_at(0);
  const Datum& symbol = use.arguments[1];
  const std::optional<PropertyId> id =
      symbol.is_symbol() ? expander.sprite.find_property(symbol) : std::nullopt;
  if (!id)
    return expander.errors.fault(
        &symbol, "'of' takes a sprite, then a property" + suggestion(symbol.text, expander.schema.names()));
  if (is_self(expander, sprite)) return expander.sprite.read_property(*id);
  const bool is_name = expander.schema.properties()[*id].type == PropertyType::name;
  return look_at_other(use, Op::seen, is_name ? Kind::name : Kind::number, sprite, *id);
}

Term expand_count(const Use& use) {
  const Operand list = list_at(use, use.arguments[0]);
  use.expander.sprite.links.counted_lists.insert(use.expander.expand_fixed_name(use.arguments[0], use.scope));
  return Term::of(use.tree.to_number(use.expander.sprite.name_row(list, name_field::members, Kind::integer)));
}

Term expand_destroy(const Use& use) {
  use.expander.errors.check_has_effects();
  use.expander.sprite.read_property(property::xpos);
  use.tree.emit({.kind = NodeKind::destroy});
  return {};
}

Term expand_command(const Use& use) {
  Expander& expander = use.expander;
  Site site{.channel = Channel::command,
            .texts = {fold_case(
                expander.symbols.spelling(expander.expand_fixed_name(use.arguments[0], use.scope)))}};
  if (is_barred_command(site.texts[0]))
    return expander.errors.fault(use.arguments.data(), "a program may never call " + quote(site.texts[0]));
  if (!expander.request.is_owner && (site.texts[0] == "motion.run" || site.texts[0] == "motion.eval"))
    return expander.errors.fault(use.arguments.data(),
                                 "this runs a source as the owner, so only the owner may call it");
  std::vector<Operand> fields;
  for (std::size_t n = 1; n < use.arguments.size(); n += 2) {
    const Datum& key = use.arguments[n];
    if (!key.is_keyword() || n + 1 == use.arguments.size())
      return expander.errors.fault(&key, "a command's arguments are pairs of :key and value");
    site.texts.push_back(key.word.substr(1));
    std::ranges::copy(expander.types.as_any(use[n + 1]).parts, std::back_inserter(fields));
  }
  expander.sprite.send(std::move(site), std::move(fields));
  return {};
}

constexpr std::array world_built_ins{
    BuiltIn{"destroy", 0, 0, expand_destroy},
    BuiltIn{"of", 2, 2, expand_of},
    BuiltIn{"alive", 1, 1,
            [](const Use& use) {
              const Operand sprite = use.name_at(0);
              if (is_self(use.expander, sprite)) return Term::of(flag(true));
              return look_at_other(use, Op::alive, Kind::flag, sprite);
            }},
    BuiltIn{"count", 1, 1, expand_count},
    BuiltIn{"cmd", 1, many, expand_command},
};

}  // namespace

Operand list_at(const Use& use, const Datum& datum, bool may_be_map) {
  Expander& expander = use.expander;
  const NameId id = expander.expand_fixed_name(datum, use.scope);
  if (id != 0 && !(may_be_map && expander.symbols.map_of(id))) {
    if (std::optional<std::string> fault = expander.symbols.fault_as_list(id))
      expander.errors.fault(&datum, std::move(*fault));
  }
  return expander.sprite.as_operand(name(id));
}

Operand own_key(Expander& expander) {
  return expander.request.role == Role::targeted
             ? expander.sprite.clock(integer(clock_field::target_key), Kind::integer)
             : expander.tree.compute(Op::key, Kind::integer, {});
}

bool is_self(Expander& expander, Operand id) {
  // The prelude says `%self`, since a scene may name a sprite `self`.
  return id.is(expander.sprite.intern("%self")) ||
         (id.is(expander.sprite.intern("self")) && !expander.symbols.is_sprite(id.value));
}

Operand as_sprite(Expander& expander, Operand id, const Datum* where) {
  if (!id.is_slot) {
    if (std::optional<std::string> fault = expander.symbols.fault_as_sprite(id.value))
      expander.errors.fault(where, std::move(*fault));
  }
  return expander.sprite.as_operand(id);
}

std::span<const BuiltIn> world_forms() { return world_built_ins; }

}  // namespace sparkjit::motion
