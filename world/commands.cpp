#include "commands.hpp"

#include <fmt/format.h>

#include "engine.hpp"
#include "json_values.hpp"

namespace sparkjit {
namespace {

/// A command's keys, each read with a message for a value of the wrong type.
class Arguments {
 public:
  Arguments(Engine& world, const Json& command) : engine(world), command_(command) {}

  bool has(const char* key) const { return command_.contains(key); }
  const Json& operator[](const char* key) const {
    if (!has(key)) throw Error(fmt::format("it needs \"{}\"", key));
    return command_[key];
  }
  const Json& typed(const char* key, bool (Json::*is_right)() const noexcept, std::string_view what) const {
    if (!((*this)[key].*is_right)()) throw Error(fmt::format("\"{}\" must be {}", key, what));
    return command_[key];
  }
  std::string text(const char* key) const { return typed(key, &Json::is_string, "a string"); }
  std::uint64_t whole(const char* key) const {
    const double value = typed(key, &Json::is_number, "a whole number");
    if (!(value >= 0 && value < 0x1p63) || std::floor(value) != value)
      throw Error(fmt::format("\"{}\" must be a whole number, 0 or more", key));
    return static_cast<std::uint64_t>(value);
  }
  /// Text, or the tree itself.
  std::string source() const {
    return (*this)["source"].is_array() ? print_json(command_["source"]) : text("source");
  }

  ScriptOptions options() const {
    return {has("target") ? text("target") : "",
            has("params") ? typed("params", &Json::is_object, "an object").get<Values>() : Values(),
            has("name") ? text("name") : ""};
  }

  Scripts::Pointer script() const {
    if (has("id") == has("name")) throw Error(R"(it needs "id" or "name")");
    if (Scripts::Pointer found =
            has("id") ? engine.scripts.find(whole("id")) : engine.scripts.find(text("name")))
      return found;
    throw Error("there is no program " + (has("id") ? std::to_string(whole("id")) : quote(text("name"))));
  }

  Engine& engine;

 private:
  const Json& command_;
};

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
  const Scripts::Pointer script = arguments.script();
  (Script(script).*act)();
  return state_of(*script);
}

Json run(const Arguments& arguments) {
  const Scripts::Pointer script = arguments.engine.scripts.prepare(arguments.source(), arguments.options());
  arguments.engine.scripts.add(script);
  return state_of(*script);
}

Json set(const Arguments& arguments) {
  const std::string parameter = arguments.text("param");
  const auto value = arguments["value"].get<Value>();
  if (!arguments.has("id") && !arguments.has("name")) {
    const SceneData& scene = arguments.engine.scene;
    if (scene.symbols.find(parameter) == 0) {
      std::vector<std::string_view> known;
      for (const auto& notice : arguments.engine.board.all(name_field::parameter))
        known.emplace_back(scene.symbols.spelling(notice.name));
      throw Error("neither [params] nor a program names " + quote(parameter) + suggestion(parameter, known));
    }
    arguments.engine.set_parameter(parameter, value);
    return Json::object();
  }
  Script(arguments.script()).set(parameter, value);
  return state_of(*arguments.script());
}

Json trigger(const Arguments& arguments) {
  Script(arguments.script()).trigger(arguments.text("trigger"));
  return state_of(*arguments.script());
}

Json state(const Arguments& arguments) {
  if (arguments.has("id") || arguments.has("name")) return state_of(*arguments.script());
  Json all = Json::array();
  for (const Scripts::Pointer& script : arguments.engine.scripts.active()) all.push_back(state_of(*script));
  return {{"programs", all}};
}

Json evaluate(const Arguments& arguments) {
  const std::optional<Value> value = arguments.engine.evaluate(arguments.source(), arguments.options());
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
       arguments.engine.scripts.load_module(arguments.text("name"), arguments.source()))
    ids.push_back(script->id);
  return {{"ids", ids}};
}

Json remove_module(const Arguments& arguments) {
  arguments.engine.scripts.remove_module(arguments.text("name"));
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
  engine.sprites.spawn(engine.sprites.find(arguments.text("prototype")).index,
                       engine.find_list(arguments.text("list")), count, values);
  return {{"spawned", count}};
}

struct Command {
  std::string_view name;
  std::vector<std::string_view> keys;
  Json (*run)(const Arguments&);
};

const std::vector<Command>& built_in_commands() {
  static const std::vector<Command> commands{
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
       [](const Arguments& arguments) { return Json{{"modules", arguments.engine.scripts.modules}}; }},
      {"spawn", {"prototype", "list", "count", "values"}, spawn},
  };
  return commands;
}

Json dispatch(Engine& engine, const Json& command) {
  if (!command.is_object() || !command.contains("command") || !command["command"].is_string()) {
    throw Error(R"(a command is an object such as {"command": "motion.state"})");
  }
  const std::string name = fold_case(command["command"].get<std::string>());
  const auto& hosts = engine.scene.bridge.commands;
  const auto found = std::ranges::find(built_in_commands(), name, &Command::name);
  if (found == built_in_commands().end()) {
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

std::string run_command(Engine& engine, std::string_view json) {
  return print_json(dispatch(engine, parse_json(json, "the command")));
}

void run_sent_command(Engine& engine, const PostOffice::SentCommand& command) {
  const std::optional<std::string> reason = attempt([&] {
    if (!is_allowed(command.name, engine.scene.bridge))
      throw Error("the command " + quote(command.name) + " is not on the allow list");
    Json json(command.arguments);
    // Set last, so that an argument of this name cannot choose another command.
    json["command"] = command.name;
    dispatch(engine, json);
  });
  if (reason) engine.faults.add(command.place, reason->substr(0, reason->find('\n')));
}

}  // namespace sparkjit
