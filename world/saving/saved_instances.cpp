#include "saved_instances.hpp"

#include "snapshot.hpp"

namespace sparkjit {
namespace {

void require_sense(bool holds) {
  if (!holds) throw Error("the saved world is damaged: its instances do not make sense");
}

/// Each is its name, its value, and what `more` gives for it.
Json entries_to_json(const auto& entries, const Symbols& symbols, auto... more) {
  Json json = Json::array();
  for (const auto& entry : entries)
    json.push_back(
        Json::array({symbols.spelling(entry.name), to_value(entry.value, symbols), entry.*more...}));
  return json;
}

Json floats_to_json(std::initializer_list<float> values) {
  Json json = Json::array();
  for (const float value : values) json.push_back(float_to_json(value));
  return json;
}

Json placement_to_json(const Placement& placement) {
  return floats_to_json({placement.at[0], placement.at[1], placement.angle, placement.scale});
}

Placement json_to_placement(const Json& json) {
  const Placement placement{{json_to_float(json.at(0)), json_to_float(json.at(1))},
                            json_to_float(json.at(2)),
                            json_to_float(json.at(3))};
  require_sense(placement.is_valid());
  return placement;
}

Json flow_to_json(const Flow& flow, const Symbols& symbols) {
  Json json{
      {"name", symbols.spelling(flow.name())}, {"speed", float_to_json(flow.speed)}, {"path", Json::array()}};
  for (std::uint32_t field = flow_field::kind; field < flow_field::count; ++field)
    json[std::string(flow_field::names[field])] = float_to_json(float_of(flow.fields[field]));
  for (const auto& [x, y] : flow.path) json["path"].push_back(floats_to_json({x, y}));
  return json;
}

Flow json_to_flow(const Json& json, Symbols& symbols) {
  Flow flow(symbols.intern(json.at("name").get<std::string>()));
  for (std::uint32_t field = flow_field::kind; field < flow_field::upright; ++field)
    flow.set(field, json_to_float(json.at(std::string(flow_field::names[field]))));
  // Version 1 lacks this.
  flow.set(flow_field::upright, json_to_float(json.value("upright", Json(0))));
  for (const Json& point : json.at("path"))
    flow.path.push_back({json_to_float(point.at(0)), json_to_float(point.at(1))});
  flow.speed = json_to_float(json.at("speed"));
  return flow;
}

/// What the scene has as well as an instance of an effect.
Json describe_common(SimulationState& state, Instance& instance) {
  const Symbols& symbols = state.catalog.symbols;
  Json json{
      {"steps", instance.steps},
      {"seed", instance.keys.seed},
      {"keys", instance.keys.serial},
      {"plays", instance.plays},
      {"parameters", entries_to_json(state.globals.all(instance.slot, name_field::parameter), symbols)},
      {"blackboard", entries_to_json(state.globals.all(instance.slot, name_field::blackboard), symbols)},
      {"proposed",
       entries_to_json(instance.writes.last_writes(symbols), symbols, &BlackboardWrites::Write::writer)},
      {"added", entries_to_json(instance.writes.parts_of_sums(), symbols)},
      {"delivered", entries_to_json(instance.events.posted(true), symbols)},
      {"emitted", entries_to_json(instance.events.posted(false), symbols)},
      {"past_events", entries_to_json(instance.events.past(), symbols, &ProgramEvents::PastEvent::step)},
      {"flows", Json::array()}};
  for (const Flow& flow : instance.flows.all()) json["flows"].push_back(flow_to_json(flow, symbols));
  return json;
}

/// Once its programs are in the catalog, which says what is listened to.
void restore_common(const Json& json, Simulation& simulation, Instance& instance) {
  SimulationState& state = simulation.state();
  Symbols& symbols = state.catalog.symbols;
  instance.steps = json_to_whole(json.at("steps"));
  instance.keys = {json_to_word(json.at("seed")), json_to_word(json.at("keys"))};
  if (instance.steps > 0) simulation.set_clock(instance.slot, instance.steps - 1);
  const auto entry_of = [&](const Json& entry) -> NamedValue {
    return {symbols.intern(entry.at(0).get<std::string>()), to_any(entry.at(1).get<Value>(), symbols)};
  };
  for (const auto& [key, field] :
       {std::pair("parameters", name_field::parameter), {"blackboard", name_field::blackboard}}) {
    for (const Json& saved : json.at(key)) {
      const NamedValue entry = entry_of(saved);
      state.globals.write(instance.slot, entry.name, field, entry.value);
    }
  }
  // Version 1 has neither plays, writers, sums nor past events.
  instance.plays = json_to_whole(json.value("plays", Json(0)));
  for (const Json& write : json.at("proposed"))
    instance.writes.add({entry_of(write), write.size() > 2 ? json_to_word(write.at(2)) : 0});
  for (const Json& saved : json.value("added", Json::array())) {
    const NamedValue part = entry_of(saved);
    instance.writes.sum_for(part.name).add(float_of(part.value[any_part::x]), 1, ExactSum::part_limit);
  }
  for (const Json& event : json.at("delivered")) state.post(instance, entry_of(event), true);
  for (const Json& event : json.at("emitted")) state.post(instance, entry_of(event), false);
  std::vector<ProgramEvents::PastEvent> past;
  for (const Json& event : json.value("past_events", Json::array()))
    past.push_back({entry_of(event), json_to_whole(event.at(2), instance.steps)});
  if (!std::ranges::is_sorted(past, {}, &ProgramEvents::PastEvent::step))
    throw Error("the saved world is damaged: its events are out of order");
  instance.events.restore(past, instance.steps);

  std::vector<Flow> flows;
  if (json.at("flows").size() > limits::flows)
    throw Error("the saved world is damaged: it has too many flows");
  for (const Json& flow : json.at("flows")) flows.push_back(json_to_flow(flow, symbols));
  instance.flows.replace(flows);
  state.flows.show(instance);
}

void note_hearing(Json& json, Detached& script, const Programs& programs) {
  if (const Word* const unheard = first_unheard_of(script, programs)) json["first_unheard"] = *unheard;
}

void restore_hearing(const Json& json, Detached& script, const Programs& programs) {
  if (Word* const unheard = first_unheard_of(script, programs))
    *unheard = json_to_word(json.value("first_unheard", Json(*unheard)));
}

Json describe_instance(SimulationState& state, Instance& instance) {
  Json json = describe_common(state, instance);
  const Color& tint = instance.tint;
  json.update({{"id", instance.id},
               {"parent", instance.parent},
               {"stopped", instance.is_stopped},
               {"paused", instance.is_paused},
               {"placed", placement_to_json(instance.placed)},
               {"wanted", placement_to_json(instance.wanted)},
               {"tint", floats_to_json({tint.red, tint.green, tint.blue, tint.alpha})},
               {"scripts", Json::array()}});
  if (const auto& attachment = instance.attachment)
    json["attached"] = {attachment->sprite.index, attachment->sprite.generation, attachment->key,
                        placement_to_json(attachment->offset)};
  for (Detached& script : instance.scripts) {
    Json& saved = json["scripts"].emplace_back();
    if (script.program == 0) continue;
    saved = state_to_json(script, state.catalog);
    saved["source"] = digest(state.catalog.programs[script.program].source.text);
    saved["shape"] = shape_of(state.catalog.programs.tree_of(script.program));
    saved["owners"] = state.catalog.programs[script.program].state_owners;
    note_hearing(saved, script, state.catalog.programs);
  }
  return json;
}

void restore_launches(const Json& json, SimulationState& state, Instance& instance) {
  for (const Module& module : state.effect.modules) {
    for (const motion::Launch& launch : module.launches) {
      const Json& saved = json.at(instance.scripts.size());
      Detached& script = instance.scripts.emplace_back();
      if (saved.is_null()) continue;
      const Program& program = state.catalog.programs[launch.program];
      const motion::Code* const code = state.catalog.programs.tree_of(launch.program);
      if (saved.at("source") != digest(program.source.text))
        throw Error("the saved world is of another scene: they differ in the order of their programs");
      script = {.program = launch.program,
                .key = json_to_word(saved.at("key")),
                .state = read_state(saved, {saved, code, program}, *code, state.catalog.symbols)};
      restore_hearing(saved, script, state.catalog.programs);
    }
  }
}

void restore_instance(const Json& json, Simulation& simulation, Instance& instance) {
  SimulationState& state = simulation.state();
  InstanceTable& parents = state.parent->instances;
  restore_common(json, simulation, instance);
  instance.id = json_to_whole(json.at("id"));
  instance.parent = json_to_word(json.at("parent"));
  require_sense(instance.id != 0 && instance.parent < parents.slots.size() &&
                parents[instance.parent].is_live);
  if (state.parent->has_instances()) parents[instance.parent].children.push_back(instance.id);
  instance.is_stopped = json.at("stopped");
  instance.is_paused = json.at("paused");
  instance.wanted = json_to_placement(json.at("placed"));
  place_instance(state.globals, instance, state.effect.anchor);
  instance.wanted = json_to_placement(json.at("wanted"));
  const Json& tint = json.at("tint");
  instance.tint = {json_to_float(tint.at(0)), json_to_float(tint.at(1)), json_to_float(tint.at(2)),
                   json_to_float(tint.at(3))};
  if (const auto saved = json.find("attached"); saved != json.end())
    instance.attachment = {{json_to_word(saved->at(0)), json_to_word(saved->at(1))},
                           json_to_word(saved->at(2)),
                           json_to_placement(saved->at(3))};
  restore_launches(json.at("scripts"), state, instance);
}

}  // namespace

Json describe_scene(Simulation& scene) {
  SimulationState& state = scene.state();
  Json json = describe_common(state, state.instances[0]);
  json.update({{"last_script", scene.scripts().last_id}, {"scripts", Json::array()}});
  for (const Scripts::Pointer& script : scene.scripts().active()) {
    json["scripts"].push_back({{"id", script->id},
                               {"era", script->era},
                               {"module", script->module},
                               {"snapshot", snapshot_of(*script, state.catalog)}});
    note_hearing(json["scripts"].back(), script->detached, state.catalog.programs);
  }
  return json;
}

void restore_scene(const Json& json, Simulation& scene) {
  SimulationState& state = scene.state();
  Scripts& scripts = scene.scripts();
  state.instances[0].steps = json_to_whole(json.at("steps"));
  for (const Json& saved : json.at("scripts")) {
    scripts.check_room(1);
    const Scripts::Pointer script = read_snapshot(saved.at("snapshot"), scene, true);
    script->id = json_to_whole(saved.at("id"));
    if (scripts.find(script->id)) throw Error("the saved world is damaged: two programs have one id");
    script->era = json_to_word(saved.value("era", Json(0)));
    script->module = saved.at("module");
    restore_hearing(saved, script->detached, state.catalog.programs);
    scripts.add(script);
    scripts.last_id = std::max(scripts.last_id, script->id);
  }
  scripts.last_id = std::max(scripts.last_id, json_to_whole(json.at("last_script")));
  restore_common(json, scene, state.instances[0]);
}

Json describe_instances(Simulation& simulation) {
  InstanceTable& table = simulation.state().instances;
  Json json{{"slots_in_use", table.by_age}, {"free_slots", table.free}, {"instances", Json::array()}};
  for (const Word slot : table.by_age)
    json["instances"].push_back(table[slot].is_live ? describe_instance(simulation.state(), table[slot])
                                                    : Json());
  return json;
}

void restore_instances(const Json& json, Simulation& simulation) {
  InstanceTable& table = simulation.state().instances;
  const std::vector<Word> in_use = json_to_words(json.at("slots_in_use"));
  table.free = json_to_words(json.at("free_slots"));
  table.free.insert(table.free.end(), in_use.rbegin(), in_use.rend());
  const std::set<Word> slots(table.free.begin(), table.free.end());
  if (slots.empty()) return;
  require_sense(slots.size() == table.free.size() && *slots.rbegin() + std::size_t{1} == slots.size() &&
                slots.size() <= limits::instance_slots);
  table.slots.resize(slots.size());
  simulation.state().globals.reset(slots.size() - 1);
  for (std::size_t n = 0; n < in_use.size(); ++n) {
    Instance& instance = simulation.add_instance();
    const Json& saved = json.at("instances").at(n);
    instance.is_live = !saved.is_null();
    instance.is_live ? restore_instance(saved, simulation, instance) : void(--table.live);
  }
}

}  // namespace sparkjit
