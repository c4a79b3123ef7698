#include "commands.hpp"

#include <fmt/format.h>

#include "attempt.hpp"
#include "command_arguments.hpp"
#include "engine.hpp"
#include "json_values.hpp"

namespace sparkjit {
namespace {

/// Text, or the tree itself.
std::string source_of(const Arguments& arguments) {
  return arguments["source"].is_array() ? print_json(arguments["source"]) : arguments.text("source");
}

ScriptOptions options_of(const Arguments& arguments) {
  return {arguments.text_or_nothing("target"), arguments.parameters(), arguments.text_or_nothing("name")};
}

Scripts::Pointer script_of(const Arguments& arguments) {
  const Scripts& scripts = arguments.engine.scene().scripts();
  const bool is_by_id = arguments.is_by_id();
  if (Scripts::Pointer found =
          is_by_id ? scripts.find(arguments.whole("id")) : scripts.find(arguments.text("name")))
    return found;
  throw Error("there is no program " +
              (is_by_id ? std::to_string(arguments.whole("id")) : quote(arguments.text("name"))));
}

Json state_of(const ScriptData& script) {
  constexpr std::array names{"running", "paused", "done", "stopped", "failed"};
  Json state{{"id", script.id},
             {"name", script.name},
             {"state", names[static_cast<std::size_t>(script.state)]},
             {"params", script.parameters}};
  if (script.state == ScriptState::failed) state["error"] = script.error->to_string();
  return state;
}

template <void (Script::*act)()>
Json control(const Arguments& arguments) {
  const Scripts::Pointer script = script_of(arguments);
  (Script(script).*act)();
  return state_of(*script);
}

Json run(const Arguments& arguments) {
  const Scripts::Pointer script =
      arguments.engine.scene().scripts().prepare(source_of(arguments), options_of(arguments));
  arguments.engine.scene().scripts().add(script);
  return state_of(*script);
}

Json set(const Arguments& arguments) {
  const std::string parameter = arguments.text("param");
  const auto value = arguments["value"].get<Value>();
  if (!arguments.has("id") && !arguments.has("name")) {
    SimulationState& scene = arguments.engine.scene().state();
    if (scene.catalog.symbols.find(parameter) == 0) {
      std::vector<std::string_view> known;
      for (const auto& notice : scene.globals.all(0, name_field::parameter))
        known.emplace_back(scene.catalog.symbols.spelling(notice.name));
      throw Error("neither [params] nor a program names " + quote(parameter) + suggestion(parameter, known));
    }
    arguments.engine.set_parameter(parameter, value);
    return Json::object();
  }
  Script(script_of(arguments)).set(parameter, value);
  return state_of(*script_of(arguments));
}

Json trigger(const Arguments& arguments) {
  Script(script_of(arguments)).trigger(arguments.text("trigger"));
  return state_of(*script_of(arguments));
}

Json state(const Arguments& arguments) {
  if (arguments.has("id") || arguments.has("name")) return state_of(*script_of(arguments));
  Json all = Json::array();
  for (const Scripts::Pointer& script : arguments.engine.scene().scripts().active())
    all.push_back(state_of(*script));
  return {{"programs", all}};
}

Json evaluate(const Arguments& arguments) {
  const std::optional<Value> value = arguments.engine.evaluate(source_of(arguments), options_of(arguments));
  return {{"value", value.value_or(Value())}, {"waited", !value}};
}

Json deliver(const Arguments& arguments) {
  arguments.engine.deliver(arguments.text("event"),
                           arguments.has("payload") ? arguments["payload"].get<Value>() : Value());
  return Json::object();
}

Json set_module(const Arguments& arguments) {
  Json ids = Json::array();
  for (const Scripts::Pointer& script :
       arguments.engine.scene().scripts().load_module(arguments.text("name"), source_of(arguments)))
    ids.push_back(script->id);
  return {{"ids", ids}};
}

Json remove_module(const Arguments& arguments) {
  arguments.engine.scene().scripts().remove_module(arguments.text("name"));
  return Json::object();
}

Json spawn(const Arguments& arguments) {
  Engine& engine = arguments.engine;
  std::vector<SpawnValues> values;
  const Json given =
      arguments.has("values") ? arguments.typed("values", &Json::is_object, "an object") : Json::object();
  for (const auto& [property, value] : given.items()) {
    SpawnValues& setting = values.emplace_back(SpawnValues{property});
    for (const Json& number : value.is_array() ? value : Json::array({value})) {
      if (!number.is_number()) throw Error(quote(property) + " must be a number, or an array of them");
      setting.values.push_back(number);
    }
  }
  const std::uint64_t count = arguments.has("count") ? arguments.whole("count") : 1;
  SimulationState& scene = engine.scene().state();
  const Handle prototype = scene.ids.find(arguments.text("prototype"), scene.catalog.symbols).index;
  engine.instances().settle();
  engine.scene().sprites().spawn(
      prototype, engine.simulations().scene_list(engine.simulations().find_list(arguments.text("list"))),
      count, values);
  return {{"spawned", count}};
}

std::vector<Command> all_commands() {
  std::vector<Command> commands{
      {"motion.run", {"source", "target", "params", "name"}, run},
      {"motion.stop", {"id", "name"}, control<&Script::stop>},
      {"motion.pause", {"id", "name"}, control<&Script::pause>},
      {"motion.resume", {"id", "name"}, control<&Script::resume>},
      {"motion.set", {"id", "name", "param", "value"}, set},
      {"motion.trigger", {"id", "name", "trigger"}, trigger},
      {"motion.state", {"id", "name"}, state},
      {"motion.eval", {"source", "target", "params"}, evaluate},
      {"motion.deliver", {"event", "payload"}, deliver},
      {"edit.motion.set", {"name", "source"}, set_module},
      {"edit.motion.remove", {"name"}, remove_module},
      {"edit.motion.list",
       {},
       [](const Arguments& arguments) {
         return Json{{"modules", arguments.engine.scene().scripts().modules}};
       }},
      {"spawn", {"prototype", "list", "count", "values"}, spawn},
  };
  std::ranges::move(instance_commands(), std::back_inserter(commands));
  return commands;
}

const std::vector<Command>& built_in_commands() {
  static const std::vector<Command> commands = all_commands();
  return commands;
}

Json dispatch(Engine& engine, const Json& command) {
  if (!command.is_object() || !command.contains("command") || !command["command"].is_string()) {
    throw Error(R"(a command is an object such as {"command": "motion.state"})");
  }
  const std::string name = fold_case(command["command"].get<std::string>());
  const auto& hosts = engine.scene().state().effect.bridge.commands;
  const auto found = std::ranges::find(built_in_commands(), name, &Command::name);
  // A host's own command keeps a name that effects have since come to use.
  const bool is_for_effects = name == "play" || name.starts_with("instance.");
  if (found == built_in_commands().end() || (is_for_effects && hosts.contains(name))) {
    if (const auto own = hosts.find(name); own != hosts.end()) {
      const FloatMode mode = FloatMode::of_host();
      return parse_json(own->second(print_json(command)), "the result of " + quote(name));
    }
    std::vector<std::string_view> known;
    for (const Command& other : built_in_commands()) known.push_back(other.name);
    for (const auto& [other, function] : hosts) known.emplace_back(other);
    throw Error("unknown command " + quote(name) + suggestion(name, known));
  }
  for (const auto& [key, value] : command.items()) {
    if (key != "command" && key != "step" && std::ranges::count(found->keys, key) == 0)
      throw Error(fmt::format("{} has no key {}{}", name, quote(key), suggestion(key, found->keys)));
  }
  try {
    return found->run({engine, command});
  } catch (const Error& error) {
    if (error.diagnostics()[0].line > 0) throw;
    throw Error(fmt::format("{}: {}", name, error.what()));
  }
}

bool is_allowed(const std::string& name, const Bridge& bridge) {
  return !is_barred_command(name) &&
         std::ranges::any_of(bridge.allowed_commands, [&](const std::string& allowed) {
           return allowed.ends_with('.') ? name.starts_with(fold_case(allowed)) : name == fold_case(allowed);
         });
}

}  // namespace

void check_allowed(const std::string& name, const Bridge& bridge) {
  if (!is_allowed(name, bridge)) throw Error("the command " + quote(name) + " is not on the allow list");
}

std::string run_command(Engine& engine, std::string_view json) {
  return print_json(dispatch(engine, parse_json(json, "the command")));
}

void run_sent_command(Engine& engine, const SentCommand& command) {
  const std::optional<std::string> reason = attempt([&] {
    check_allowed(command.name, engine.scene().state().effect.bridge);
    Json json(command.arguments);
    // Set last, so that an argument of this name cannot choose another command.
    json["command"] = command.name;
    dispatch(engine, json);
  });
  if (reason) engine.context().faults.add(command.place, reason->substr(0, reason->find('\n')));
}

}  // namespace sparkjit
