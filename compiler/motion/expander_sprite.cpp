#include <fmt/format.h>

#include <algorithm>

#include "expander.hpp"

// What reaches outside a program: its sprite's properties, the world's tables, letters and calls.
namespace sparkjit::motion {

std::optional<PropertyId> Expander::find_property(const Datum& symbol) {
  if (!symbol.word.starts_with('%')) {
    // A user's vars must not capture the prelude's words.
    return is_in_prelude(symbol) && !property::is_built_in(symbol.word) ? std::nullopt
                                                                        : symbols().use_property(symbol.word);
  }
  if (!is_in_prelude(symbol)) return std::nullopt;
  return symbols().declare_property(symbol.word, PropertyType::real);
}

Term Expander::read_property(PropertyId id) {
  if (id == property::tick) return Term::of(tree.to_number(tick()));
  if (context.apart != nullptr && context.apart->properties.contains(id))
    return Term::of(context.apart->properties[id]);
  const PropertyType type = symbols().properties()[id].type;
  Operand value;
  const auto read = [&] {
    if (request_.role == Role::level_wide)
      fail(fmt::format("no target body: {} needs a sprite, and this program is level-wide", word()));
    value = tree.compute(Op::property,
                         type == PropertyType::name      ? Kind::name
                         : type == PropertyType::integer ? Kind::integer
                                                         : Kind::number,
                         {}, id);
    if (type == PropertyType::integer) value = tree.to_number(value);
  };
  if (context.apart == nullptr) {
    read();
  } else {
    tree.emit_into(*context.apart->reads, read);
    context.apart->properties[id] = value;
  }
  return Term::of(value);
}

void Expander::write_property(PropertyId id, const Term& value) {
  check_has_effects();
  if (request_.role == Role::level_wide)
    read_property(id == property::tick ? PropertyId{property::xpos} : id);
  sets_angle_ = sets_angle_ || id == symbols().find_property("angle");
  set_property(id, value);
}

void Expander::set_property(PropertyId id, const Term& value) {
  if (id == property::tick) fault("'tick' counts runs, and cannot be set");
  const PropertyType type = symbols().properties()[id].type;
  Operand operand = type == PropertyType::name ? as_name(value) : as_number(value);
  if (type == PropertyType::integer) operand = tree.to_whole(operand);
  tree.emit({.kind = NodeKind::set_property, .index = id, .operands = {operand}});
}

std::array<Operand, 2> Expander::position() {
  if (request_.role == Role::level_wide) return {number(0), number(0)};
  return {read_property(property::xpos).parts[0], read_property(property::ypos).parts[0]};
}

Operand Expander::start_of_run(PropertyId id) {
  return shared_variable(fmt::format("start {}", id), [&] {
    return tree.compute(Op::property, id == property::tick ? Kind::integer : Kind::number, {}, id);
  });
}

Operand Expander::run_count() {
  if (request_.role == Role::sprite) return start_of_run(property::tick);
  return shared_variable("runs", [&] {
    const Operand runs = tree.lifelong(Kind::integer), now = tree.read(runs);
    tree.assign(runs, tree.add(now, integer(1)));
    return now;
  });
}

Operand Expander::tick() {
  // A copy, since the number may be kept over a wait, and go back to the integer that it came from.
  return tree.read(request_.role == Role::level_wide ? run_count() : start_of_run(property::tick));
}

Operand Expander::seconds(Operand runs) {
  const auto rate = static_cast<float>(catalog.rate);
  return tree.compute(Op::quotient, Kind::number,
                      {runs, number(rate), number(static_cast<float>(catalog.rate - rate))});
}

Operand Expander::shared_variable(const std::string& key, const std::function<Operand()>& make) {
  if (!shared_variables_.contains(key)) {
    Operand made;
    tree.emit_into(tree.code().before, [&] { made = make(); });
    shared_variables_[key] = made;
  }
  return shared_variables_[key];
}

Operand Expander::as_operand(Operand id) {
  if (id.is_slot) {
    catalog.any_sprite_may_be_named = true;
    return id;
  }
  std::vector<NameId>& operands = program_.operands;
  const std::size_t index = std::ranges::find(operands, id.value) - operands.begin();
  if (index == operands.size()) operands.push_back(id.value);
  return shared_variable(fmt::format("operand {}", index),
                         [&] { return tree.compute(Op::operand, Kind::name, {}, index); });
}

Operand Expander::place_by_name(Operand id, std::uint32_t field) {
  return tree.add(tree.compute(Op::multiply, Kind::integer, {id, integer(name_field::count)}),
                  integer(field));
}

Operand Expander::name_row(Operand id, std::uint32_t field, Kind kind) {
  return tree.lookup(world_table::by_name, place_by_name(id, field), kind);
}

Term Expander::lookup_any(std::uint32_t table, Operand first) {
  Term any{Type::any};
  for (const Kind kind : any_kinds)
    any.parts.push_back(tree.lookup(table, tree.add(first, integer(any.parts.size())), kind));
  return any;
}

std::uint32_t Expander::add_site(Site site, std::span<const Operand> fields) {
  for (const Operand& field : fields) site.fields.push_back(field.kind);
  tree.code().sites.push_back(std::move(site));
  program_.places.push_back(context.form != nullptr ? context.form->place : Place{});
  return tree.code().sites.size() - 1;
}

void Expander::send(Site site, std::vector<Operand> fields) {
  if (site.channel != Channel::fault) check_has_effects();
  const std::uint32_t index = add_site(std::move(site), fields);
  tree.emit({.kind = NodeKind::send, .index = index, .operands = std::move(fields)});
}

std::vector<Operand> Expander::call(Site site, std::vector<Operand> fields, std::span<const Kind> answers) {
  check_has_effects();
  std::vector<Operand> slots;
  for (const Kind kind : answers) slots.push_back(tree.new_slot(kind));
  site.answers = answers.size();
  const std::uint32_t index = add_site(std::move(site), fields);
  tree.emit({.kind = NodeKind::call, .slot = slots[0].value, .index = index, .operands = std::move(fields)});
  // Only what a `define` makes can outlive the run.
  for (Operand& slot : slots) slot = tree.read(slot);
  return slots;
}

void Expander::fail(std::string message, Operand detail) {
  const auto [x, y] = position();
  send({.channel = Channel::fault, .texts = {std::move(message)}}, {detail, x, y});
  tree.emit({.kind = NodeKind::halt});
}

std::pair<std::uint32_t, std::vector<Operand>> Expander::make_routine(
    std::string_view where, std::span<const Kind> parameters,
    const std::function<std::vector<Operand>(std::span<const Operand>)>& body) {
  check_has_effects();
  Node reads;
  Routine routine{.parameters = static_cast<std::uint32_t>(parameters.size())};
  Context::Apart apart{where, &reads, static_cast<SlotId>(tree.code().slots.size())};
  std::vector<Operand> inputs;
  for (const Kind kind : parameters) inputs.push_back(tree.new_slot(kind));
  {
    const Nested nested(*this);
    context.apart = &apart;
    context.cannot_wait = where;
    routine.body = tree.collect([&] { routine.results = body(inputs); });
  }
  tree.splice(std::move(reads));
  const std::vector<Operand> captures = free_slots(routine, inputs);
  for (const Operand& input : inputs) routine.inputs.push_back(input.value);
  for (const Operand& capture : captures) routine.inputs.push_back(capture.value);
  tree.code().routines.push_back(std::move(routine));
  return {tree.code().routines.size() - 1, captures};
}

Program Expander::finish() {
  Code& code = tree.code();
  if (request_.role == Role::sprite) tree.emit_into(code.after, [&] { push_with_actuators(*this); });
  if (sets_angle_ && request_.role != Role::level_wide)
    tree.emit_into(code.after, [&] { call_prelude("%unwind", {}); });
  for (std::size_t n = 0; n < push_sum::any; ++n) {
    const auto sum = shared_variables_.find(key_of_sum(n));
    code.pushes.push_back(sum != shared_variables_.end() ? sum->second : number(0));
  }
  code.pushes.push_back(flag(std::ranges::any_of(code.pushes, &Operand::is_slot)));
  analyse(code);
  return std::move(program_);
}

}  // namespace sparkjit::motion
