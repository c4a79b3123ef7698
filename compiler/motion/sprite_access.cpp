#include <fmt/format.h>

#include <algorithm>

#include "sprite_access.hpp"

namespace sparkjit::motion {

std::optional<PropertyId> SpriteAccess::find_property(const Datum& symbol) {
  if (!symbol.word.starts_with('%')) {
    // A user's vars must not capture the prelude's words.
    return is_in_prelude(symbol) && !property::is_built_in(symbol.word) ? std::nullopt
                                                                        : schema_.use(symbol.word);
  }
  if (!is_in_prelude(symbol)) return std::nullopt;
  return schema_.declare(symbol.word, PropertyType::real);
}

Term SpriteAccess::read_property(PropertyId id) {
  if (id == property::tick) return Term::of(tree_.to_number(tick()));
  if (context_.routine != nullptr && context_.routine->properties.contains(id))
    return Term::of(context_.routine->properties[id]);
  const PropertyType type = schema_.properties()[id].type;
  Operand value;
  const auto read = [&] {
    if (tree_.code().role == Role::level_wide)
      fail(fmt::format("no target body: {} needs a sprite, and this program is level-wide",
                       errors_.form_name()));
    value = tree_.compute(Op::property,
                          type == PropertyType::name      ? Kind::name
                          : type == PropertyType::integer ? Kind::integer
                                                          : Kind::number,
                          {}, id);
    if (type == PropertyType::integer) value = tree_.to_number(value);
  };
  if (context_.routine == nullptr) {
    read();
  } else {
    tree_.emit_into(*context_.routine->reads, read);
    context_.routine->properties[id] = value;
  }
  return Term::of(value);
}

std::array<Operand, 2> SpriteAccess::position() {
  if (tree_.code().role == Role::level_wide) return {number(0), number(0)};
  return {read_property(property::xpos).parts[0], read_property(property::ypos).parts[0]};
}

Operand SpriteAccess::start_of_run(PropertyId id) {
  return shared_variable(fmt::format("start {}", id), [&] {
    return tree_.compute(
        Op::property, schema_.properties()[id].type == PropertyType::integer ? Kind::integer : Kind::number,
        {}, id);
  });
}

Operand SpriteAccess::run_count() {
  if (tree_.code().role == Role::sprite) return start_of_run(property::tick);
  return shared_variable("runs", [&] {
    const Operand runs = tree_.lifelong(Kind::integer), now = tree_.read(runs);
    tree_.assign(runs, tree_.add(now, integer(1)));
    return now;
  });
}

Operand SpriteAccess::tick() {
  // A copy, since the number may be kept over a wait, and go back to the integer that it came from.
  return tree_.read(tree_.code().role == Role::level_wide ? run_count() : start_of_run(property::tick));
}

Operand SpriteAccess::seconds(Operand runs) {
  const auto rate = static_cast<float>(facts_.rate);
  return tree_.compute(Op::quotient, Kind::number,
                       {runs, number(rate), number(static_cast<float>(facts_.rate - rate))});
}

Operand SpriteAccess::shared_variable(const std::string& key, const std::function<Operand()>& make) {
  if (!shared_variables_.contains(key)) {
    Operand made;
    tree_.emit_into(tree_.code().before, [&] { made = make(); });
    shared_variables_[key] = made;
  }
  return shared_variables_[key];
}

Operand SpriteAccess::as_operand(Operand id) {
  if (id.is_slot) {
    links.names_any_sprite = true;
    return id;
  }
  std::vector<NameId>& operands = links.operands;
  const std::size_t index = std::ranges::find(operands, id.value) - operands.begin();
  if (index == operands.size()) operands.push_back(id.value);
  return shared_variable(fmt::format("operand {}", index),
                         [&] { return tree_.compute(Op::operand, Kind::name, {}, index); });
}

std::optional<Operand> SpriteAccess::find_shared_variable(const std::string& key) const {
  const auto found = shared_variables_.find(key);
  return found != shared_variables_.end() ? std::optional(found->second) : std::nullopt;
}

Operand SpriteAccess::scoped(Operand id) {
  if (!facts_.has_instances()) return id;
  const Operand stride = integer(facts_.name_stride);
  return tree_.select(tree_.less(id, stride), tree_.add(id, tree_.multiply(instance(), stride)), name(0));
}

Operand SpriteAccess::instance_value(std::uint32_t table, Operand index, Kind kind) {
  if (!facts_.has_instances()) return tree_.lookup(table, index, kind);
  return tree_.lookup(world_table::by_instance,
                      tree_.add(tree_.lookup(table, index, Kind::integer), instance()), kind);
}

Operand SpriteAccess::name_row(Operand id, std::uint32_t field, Kind kind) {
  const Operand row = tree_.compute(Op::multiply, Kind::integer, {id, integer(name_field::count)});
  return instance_value(world_table::by_name, tree_.add(row, integer(field)), kind);
}

std::uint32_t SpriteAccess::add_site(Site site, std::span<const Operand> fields) {
  for (const Operand& field : fields) site.fields.push_back(field.kind);
  tree_.code().sites.push_back(std::move(site));
  links.places.push_back(context_.form != nullptr ? context_.form->place : SourceLocation{});
  return tree_.code().sites.size() - 1;
}

void SpriteAccess::send(Site site, std::vector<Operand> fields) {
  if (site.channel != Channel::fault) errors_.check_has_effects();
  const std::uint32_t index = add_site(std::move(site), fields);
  tree_.emit({.kind = NodeKind::send, .index = index, .operands = std::move(fields)});
}

std::vector<Operand> SpriteAccess::call(Site site, std::vector<Operand> fields,
                                        std::span<const Kind> answers) {
  errors_.check_has_effects();
  std::vector<Operand> slots;
  for (const Kind kind : answers) slots.push_back(tree_.new_slot(kind));
  site.answers = answers.size();
  const std::uint32_t index = add_site(std::move(site), fields);
  tree_.emit({.kind = NodeKind::call, .slot = slots[0].value, .index = index, .operands = std::move(fields)});
  // Only what a `define` makes can outlive the run.
  for (Operand& slot : slots) slot = tree_.read(slot);
  return slots;
}

void SpriteAccess::fail(std::string message, Operand detail) {
  const auto [x, y] = position();
  send({.channel = Channel::fault, .texts = {std::move(message)}}, {detail, x, y});
  tree_.emit({.kind = NodeKind::halt});
}

std::pair<std::uint32_t, std::vector<Operand>> SpriteAccess::make_routine(
    std::string_view where, std::span<const Kind> parameters,
    const std::function<std::vector<Operand>(std::span<const Operand>)>& body) {
  errors_.check_has_effects();
  Node reads;
  Routine routine{.parameters = static_cast<std::uint32_t>(parameters.size())};
  RoutineScope scope{where, &reads, static_cast<SlotId>(tree_.code().slots.size())};
  std::vector<Operand> inputs;
  for (const Kind kind : parameters) inputs.push_back(tree_.new_slot(kind));
  {
    const NestedContext nested(context_);
    context_.routine = &scope;
    context_.cannot_wait = where;
    routine.body = tree_.collect([&] { routine.results = body(inputs); });
  }
  tree_.splice(std::move(reads));
  const std::vector<Operand> captures = free_slots(routine, inputs);
  for (const Operand& input : inputs) routine.inputs.push_back(input.value);
  for (const Operand& capture : captures) routine.inputs.push_back(capture.value);
  tree_.code().routines.push_back(std::move(routine));
  return {tree_.code().routines.size() - 1, captures};
}

}  // namespace sparkjit::motion
