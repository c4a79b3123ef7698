#include "snapshot.hpp"

#include <fmt/format.h>
#include "world_access.hpp"

// How the host talks with programs, and runs those that belong to no sprite.
namespace sparkjit {
namespace {

std::vector<Script> handles(const std::vector<Scripts::Pointer>& scripts) {
  return {scripts.begin(), scripts.end()};
}

std::vector<Event> to_events(std::span<const SentEvent> sent, Engine& engine) {
  std::vector<Event> events(sent.size());
  std::ranges::transform(sent, events.begin(), [&](const SentEvent& event) {
    return engine.simulations()[event.place].state().to_event(event);
  });
  return events;
}

/// Values go in as parameters, so that calls with other values need no other kernel. Names stay in the
/// tree, since points and events are found at load.
Json argument_form(const Value& value, Values& parameters) {
  if (std::holds_alternative<std::string>(value)) return {{"s", value.name()}};
  const std::string name = fmt::format("argument {}", parameters.size());
  parameters[name] = value;
  Json read = Json::array({"param", {{"s", name}}});
  if (std::holds_alternative<std::monostate>(value)) return read;
  return Json::array({std::holds_alternative<float>(value)  ? "+"
                      : std::holds_alternative<bool>(value) ? "and"
                                                            : "+v",
                      read});
}

}  // namespace

void World::set_parameter(std::string_view name, const Value& value) {
  changing(*engine_).set_parameter(name, value);
}
void World::deliver(std::string_view name, const Value& payload) {
  changing(*engine_).deliver(name, payload);
}

std::vector<Event> World::events() const {
  return to_events(readable(*engine_).context().events.latest(), *engine_);
}

std::vector<Event> World::take_events() {
  std::vector<Event> taken = to_events(readable(*engine_).context().events.untaken(), *engine_);
  if (const std::uint64_t dropped = engine_->context().events.clear(); dropped > 0) {
    engine_->context().faults.add(
        {}, fmt::format(
                "{} events were dropped before they were taken, since only {} are kept past a step or a pass",
                dropped, limits::untaken_events));
  }
  return taken;
}

Value World::blackboard(std::string_view name) const {
  const Symbols& symbols = scene_of(*engine_).catalog.symbols;
  const NameId id = symbols.find(name);
  return id != 0 ? to_value(scene_of(*engine_).globals.read(0, id, name_field::blackboard), symbols)
                 : Value();
}

std::vector<Script> World::load_module(const std::string& name, std::string_view source) {
  return handles(changing(*engine_).scene().scripts().load_module(name, source));
}

void World::remove_module(const std::string& name) {
  changing(*engine_).scene().scripts().remove_module(name);
}
std::vector<std::string> World::modules() const { return engine_->scene().scripts().modules; }
std::vector<Script> World::scripts() const { return handles(engine_->scene().scripts().active()); }

std::optional<Script> World::script(std::uint64_t id) const {
  const Scripts::Pointer found = engine_->scene().scripts().find(id);
  return found && found->owner != nullptr ? std::optional(Script(found)) : std::nullopt;
}

Script World::run(std::string_view source, const ScriptOptions& options) {
  const Scripts::Pointer script = changing(*engine_).scene().scripts().prepare(source, options);
  engine_->scene().scripts().add(script);
  return Script(script);
}

Script World::call(std::string_view definition, const std::vector<Value>& arguments, const Values& keywords,
                   const ScriptOptions& options) {
  const motion::Definitions& shared = scene_of(*engine_).catalog.shared;
  if (!shared.contains(fold_case(definition))) {
    std::vector<std::string_view> known;
    for (const auto& [word, found] : shared) known.emplace_back(word);
    throw Error("no module defines " + quote(definition) + suggestion(definition, known));
  }
  ScriptOptions with_values = options;
  Json form = Json::array({definition});
  for (const Value& value : arguments) form.push_back(argument_form(value, with_values.parameters));
  for (const auto& [keyword, value] : keywords) {
    form.push_back(keyword.starts_with(':') ? keyword : ":" + keyword);
    form.push_back(argument_form(value, with_values.parameters));
  }
  return run(print_json(form), with_values);
}

std::optional<Value> World::evaluate(std::string_view source, const ScriptOptions& options) {
  return changing(*engine_).evaluate(source, options);
}

Script World::adopt(std::string_view snapshot, bool is_owner) {
  changing(*engine_).scene().scripts().check_room(1);
  const Scripts::Pointer script =
      read_snapshot(parse_json(snapshot, "the snapshot"), engine_->scene(), is_owner, true);
  engine_->scene().scripts().add(script);
  return Script(script);
}

}  // namespace sparkjit
