#include "boundary.hpp"

// Programs that belong to no sprite.

using namespace sparkjit;
using namespace sparkjit::capi;

namespace {

ScriptOptions to_script_options(const sj_script_options* maybe) {
  const sj_script_options given = or_defaults(maybe);
  ScriptOptions options{.is_owner = given.is_guest == 0};
  if (given.target != nullptr) options.target = given.target;
  if (given.name != nullptr) options.name = given.name;
  for (const auto& [name, value] : items_of(given.parameters, given.parameter_count, "parameters"))
    options.parameters[text_of(name, "the name of a parameter")] = to_value(value);
  return options;
}

/// Calls `start(World&)`, which gives a `Script`.
sj_status start_script(sj_world* world, sj_script* script, auto start) {
  return on_world(world, [&](World& w) {
    const Script started = start(w);
    if (script != nullptr) *script = world->scripts.emplace(started.serial(), started).first->first;
  });
}

Script find_script(const sj_world& world, sj_script id) {
  if (const auto kept = world.scripts.find(id); kept != world.scripts.end()) return kept->second;
  // A command, a module or a saved world started it.
  if (const std::optional<Script> script = world.world.script(id % Script::serials_in_an_era);
      script && script->serial() == id)
    return *script;
  throw Failure(SJ_STALE, "this script has ended, or is not of this world");
}

/// Calls `call(Script)`.
sj_status on_script(sj_world* world, sj_script script, auto call) {
  return on_world(world, [&](World&) { call(find_script(*world, script)); });
}

}  // namespace

sj_status sj_module_load(sj_world* world, const char* name, const char* source) {
  return on_world(world, [&](World& w) { w.load_module(text_of(name, "name"), text_of(source, "source")); });
}

sj_status sj_module_remove(sj_world* world, const char* name) {
  return on_world(world, [&](World& w) { w.remove_module(text_of(name, "name")); });
}

sj_status sj_world_evaluate(sj_world* world, const char* source, const sj_script_options* options,
                            sj_value* value, int* waited) {
  return on_world(world, [&](World& w) {
    sj_value& shown = required(value, "value");
    const std::optional<Value> result = w.evaluate(text_of(source, "source"), to_script_options(options));
    shown = result ? to_c(*result, *world) : sj_value{};
    if (waited != nullptr) *waited = !result;
  });
}

sj_status sj_script_run(sj_world* world, const char* source, const sj_script_options* options,
                        sj_script* script) {
  return start_script(world, script,
                      [&](World& w) { return w.run(text_of(source, "source"), to_script_options(options)); });
}

sj_status sj_script_call(sj_world* world, const char* definition, const sj_named_value* arguments,
                         size_t count, const sj_script_options* options, sj_script* script) {
  return start_script(world, script, [&](World& w) {
    std::vector<Value> in_order;
    Values keywords;
    for (const auto& [name, value] : items_of(arguments, count, "arguments"))
      (name != nullptr ? keywords[name] : in_order.emplace_back()) = to_value(value);
    return w.call(text_of(definition, "definition"), in_order, keywords, to_script_options(options));
  });
}

sj_status sj_script_adopt(sj_world* world, const char* snapshot, int is_guest, sj_script* script) {
  return start_script(world, script,
                      [&](World& w) { return w.adopt(text_of(snapshot, "snapshot"), is_guest == 0); });
}

sj_status sj_script_state(sj_world* world, sj_script script, int32_t* state, const char** error) {
  return on_script(world, script, [&](const Script& found) {
    required(state, "state") = static_cast<int32_t>(found.state());
    if (error != nullptr) *error = world->keep(found.error() ? found.error()->to_string() : "");
  });
}

sj_status sj_script_set(sj_world* world, sj_script script, const char* parameter, const sj_value* value) {
  return on_script(world, script, [&](Script found) {
    found.set(text_of(parameter, "parameter"), to_value(required(value, "value")));
  });
}

sj_status sj_script_trigger(sj_world* world, sj_script script, const char* name) {
  return on_script(world, script, [&](Script found) { found.trigger(text_of(name, "name")); });
}

sj_status sj_script_pause(sj_world* world, sj_script script) {
  return on_script(world, script, [](Script found) { found.pause(); });
}

sj_status sj_script_resume(sj_world* world, sj_script script) {
  return on_script(world, script, [](Script found) { found.resume(); });
}

sj_status sj_script_stop(sj_world* world, sj_script script) {
  return on_script(world, script, [](Script found) { found.stop(); });
}

sj_status sj_script_snapshot(sj_world* world, sj_script script, const char** json) {
  return on_script(world, script,
                   [&](const Script& found) { required(json, "json") = world->keep(found.snapshot()); });
}

sj_status sj_script_release(sj_world* world, sj_script script) {
  return on_script(world, script, [&](const Script& found) { world->scripts.erase(found.serial()); });
}
