#include "saved_world.hpp"

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>

#include "saved_sprites.hpp"
#include "snapshot.hpp"

namespace sparkjit {
namespace {

constexpr std::string_view magic = "SPARKJIT";
constexpr std::uint64_t format_version = 2;
constexpr std::size_t word_bytes = sizeof(std::uint64_t), header_bytes = magic.size() + 2 * word_bytes;

void append(std::string& bytes, std::uint64_t value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::uint64_t integer_at(std::string_view bytes, std::size_t offset) {
  std::uint64_t value = 0;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

std::vector<std::string> spellings(const std::vector<NameId>& names, const Symbols& symbols) {
  std::vector<std::string> texts(names.size());
  std::ranges::transform(names, texts.begin(), [&](NameId name) { return symbols.spelling(name); });
  return texts;
}

/// The parts of a scene that a saved world depends on. Its looks, layout and comments may change.
Json fingerprint(const SceneData& scene) {
  std::set<std::string> sources;
  for (ProgramId id = 1; id < scene.programs.size(); ++id)
    sources.insert(scene.programs[id].source.library + scene.programs[id].source.text);
  return {{"rate", scene.rate},
          {"lists", digest(spellings(scene.symbols.lists(), scene.symbols))},
          {"named sprites", digest(spellings(scene.symbols.sprites(), scene.symbols))},
          {"programs", digest(sources)}};
}

std::string module_definitions(const SceneData& scene, const std::string& module) {
  std::string text;
  for (const auto& [word, definition] : scene.shared) {
    if (definition->module == module) text += motion::to_text(definition->form) + "\n";
  }
  return text;
}

/// Each is its name, its value, and what `more` gives for it.
Json entries_to_json(const auto& entries, const Symbols& symbols, auto... more) {
  Json json = Json::array();
  for (const auto& entry : entries)
    json.push_back(
        Json::array({symbols.spelling(entry.name), to_value(entry.value, symbols), entry.*more...}));
  return json;
}

NamedValue json_to_entry(const Json& entry, Symbols& symbols) {
  return {symbols.intern(entry.at(0).get<std::string>()), to_any(entry.at(1).get<Value>(), symbols)};
}

Json flow_to_json(const Flow& flow, const Symbols& symbols) {
  Json json{
      {"name", symbols.spelling(flow.name())}, {"speed", float_to_json(flow.speed)}, {"path", Json::array()}};
  for (std::uint32_t field = flow_field::kind; field < flow_field::count; ++field)
    json[std::string(flow_field::names[field])] = float_to_json(float_of(flow.fields[field]));
  for (const auto& [x, y] : flow.path)
    json["path"].push_back(Json::array({float_to_json(x), float_to_json(y)}));
  return json;
}

Flow json_to_flow(const Json& json, Symbols& symbols) {
  Flow flow(symbols.intern(json.at("name").get<std::string>()));
  for (std::uint32_t field = flow_field::kind; field < flow_field::count; ++field)
    flow.set(field, json_to_float(json.at(std::string(flow_field::names[field]))));
  for (const Json& point : json.at("path"))
    flow.path.push_back({json_to_float(point.at(0)), json_to_float(point.at(1))});
  flow.speed = json_to_float(json.at("speed"));
  return flow;
}

Json describe(Engine& engine, const SceneData& original) {
  const SceneData& scene = engine.scene;
  const Symbols& symbols = scene.symbols;
  Json json{{"scene", fingerprint(original)},
            {"steps", engine.steps},
            {"passes", engine.passes},
            {"seed", engine.keys.seed},
            {"keys", engine.keys.serial},
            {"lists", spellings(symbols.lists(), symbols)},
            {"generations", engine.sprites.ids().generations},
            {"free_handles", engine.sprites.ids().free},
            {"next_search", engine.sprites.ids().next_search},
            {"last_script", engine.scripts.last_id},
            {"looks", describe_looks(original)},
            {"parameters", entries_to_json(engine.board.all(name_field::parameter), symbols)},
            {"blackboard", entries_to_json(engine.board.all(name_field::blackboard), symbols)},
            {"proposed", entries_to_json(engine.blackboard_writes.last_writes(), symbols,
                                         &BlackboardWrites::Write::writer)},
            {"delivered", entries_to_json(engine.program_events.posted(true), symbols)},
            {"emitted", entries_to_json(engine.program_events.posted(false), symbols)},
            {"past_events",
             entries_to_json(engine.program_events.past(), symbols, &ProgramEvents::PastEvent::step)}};
  for (const char* const key :
       {"names", "properties", "sprites", "programs", "modules", "scripts", "flows", "commands"})
    json[key] = Json::array();
  for (NameId name = 0; name < symbols.name_count(); ++name) json["names"].push_back(symbols.spelling(name));
  for (const Property& property : symbols.properties()) json["properties"].push_back(property.name);
  for (const NameId name : symbols.sprites()) {
    json["sprites"].push_back(Json::array(
        {symbols.spelling(name), engine.sprites.id_of(name).index, engine.sprites.id_of(name).generation}));
  }
  for (ProgramId id = 0; id < scene.programs.size(); ++id) {
    const ProgramSource& source = scene.programs[id].source;
    Json& program = json["programs"].emplace_back();
    if (id == 0 || source.role != motion::Role::sprite) continue;
    program = describe_program(id, scene);
    program["body"] = source.body;
  }
  for (const std::string& module : engine.scripts.modules)
    json["modules"].push_back(Json::array({module, module_definitions(scene, module)}));
  for (const Scripts::Pointer& script : engine.scripts.active()) {
    json["scripts"].push_back(
        {{"id", script->id}, {"module", script->module}, {"snapshot", snapshot_of(*script, scene)}});
    if (const Word* const unheard = engine.scripts.first_unheard(*script))
      json["scripts"].back()["first_unheard"] = *unheard;
  }
  for (const Flow& flow : engine.flows.all()) json["flows"].push_back(flow_to_json(flow, symbols));
  for (const PostOffice::SentCommand& command : engine.post.commands)
    json["commands"].push_back(Json::array({command.name, command.arguments}));
  return json;
}

void check_scene(const Json& saved, const SceneData& scene) {
  const Json ours = fingerprint(scene);
  for (const auto& [part, value] : ours.items()) {
    if (saved.at(part) != value)
      throw Error(fmt::format("the saved world is of another scene: they differ in their {}", part));
  }
}

/// Names, lists, properties, modules and programs: all that sprites refer to.
void restore_catalog(const Json& json, Engine& engine, SavedIds& ids) {
  SceneData& scene = engine.scene;
  Symbols& symbols = scene.symbols;
  for (const Json& name : json.at("names")) ids.names.push_back(symbols.intern(name.get<std::string>()));
  const Json& lists = json.at("lists");
  for (std::size_t n = symbols.lists().size(); n < lists.size(); ++n)
    engine.add_list(lists.at(n).get<std::string>());
  for (const std::string& name : json.at("properties").get<std::vector<std::string>>()) {
    // Some come only with their neighbours.
    name.starts_with("%box") ? symbols.use_box() : symbols.use_property(name);
    ids.properties.push_back(symbols.declare_property(name, PropertyType::real));
  }
  if (ids.properties.size() > 2 * limits::variables + 2 * limits::actuators)
    throw Error("the saved world is damaged: it has too many properties");

  HostSprites::Ids sprites{json_to_words(json.at("generations"))};
  if (sprites.generations.empty()) throw Error("the saved world is damaged: it has no table of sprites");
  for (const Json& sprite : json.at("sprites")) {
    const NameId name = symbols.intern(sprite.at(0).get<std::string>());
    if (!symbols.is_sprite(name)) symbols.declare_sprite(name);
    sprites.by_name.resize(symbols.name_count());
    sprites.by_name[name] = {json_to_word(sprite.at(1)), json_to_word(sprite.at(2))};
  }
  // Older files lack these.
  sprites.free = json_to_words(json.value("free_handles", Json::array()));
  sprites.next_search = json_to_whole(json.value("next_search", Json(sprites.next_search)));
  engine.sprites.restore(std::move(sprites));

  std::map<std::string, std::string> modules;
  for (const Json& module : json.at("modules"))
    modules[engine.scripts.modules.emplace_back(module.at(0))] = module.at(1);
  // Definitions that are still the scene's keep their places there, for errors.
  std::erase_if(modules,
                [&](const auto& module) { return module.second == module_definitions(scene, module.first); });
  std::erase_if(scene.shared, [&](const auto& entry) {
    return modules.contains(entry.second->module) ||
           std::ranges::count(engine.scripts.modules, entry.second->module) == 0;
  });
  for (const auto& module : modules) {
    engine.check(module.second, module.first, [&](const Snippet& snippet, Diagnostics& diagnostics) {
      motion::declare_module(module.first, snippet, scene, diagnostics);
    });
  }
  for (const Json& program : json.at("programs")) {
    const std::uint32_t body = program.is_null() ? 0 : json_to_word(program.at("body"));
    if (body >= scene.bodies.size())
      throw Error("the saved world is of another scene: they differ in their bodies");
    ids.programs.push_back(program.is_null() ? 0 : read_program(program, {.body = body}, engine));
  }
}

void restore_values_and_events(const Json& json, Engine& engine) {
  const auto entry_of = [&](const Json& entry) { return json_to_entry(entry, engine.scene.symbols); };
  for (const auto& [key, field] :
       {std::pair("parameters", name_field::parameter), {"blackboard", name_field::blackboard}}) {
    for (const Json& saved : json.at(key)) {
      const NamedValue entry = entry_of(saved);
      engine.board.write(entry.name, field, entry.value);
    }
  }
  // Version 1 has neither writers nor past events.
  for (const Json& write : json.at("proposed"))
    engine.blackboard_writes.add(entry_of(write), write.size() > 2 ? json_to_word(write.at(2)) : 0, 0);
  engine.blackboard_writes.end_wave();
  for (const Json& event : json.at("delivered")) engine.program_events.post(entry_of(event), true);
  for (const Json& event : json.at("emitted")) engine.program_events.post(entry_of(event), false);
  std::vector<ProgramEvents::PastEvent> past;
  for (const Json& event : json.value("past_events", Json::array()))
    past.push_back({entry_of(event), json_to_whole(event.at(2), engine.steps)});
  if (!std::ranges::is_sorted(past, {}, &ProgramEvents::PastEvent::step))
    throw Error("the saved world is damaged: its events are out of order");
  engine.program_events.restore(past, engine.steps);
}

void restore_surroundings(const Json& json, Engine& engine) {
  Symbols& symbols = engine.scene.symbols;
  engine.steps = json_to_whole(json.at("steps"));
  for (const Json& saved : json.at("scripts")) {
    engine.scripts.check_room(1);
    const Scripts::Pointer script = read_snapshot(saved.at("snapshot"), engine, true);
    script->id = json_to_whole(saved.at("id"));
    if (engine.scripts.find(script->id)) throw Error("the saved world is damaged: two programs have one id");
    script->module = saved.at("module");
    if (Word* const unheard = engine.scripts.first_unheard(*script))
      *unheard = json_to_word(saved.value("first_unheard", Json(*unheard)));
    engine.scripts.add(script);
    engine.scripts.last_id = std::max(engine.scripts.last_id, script->id);
  }
  engine.scripts.last_id = std::max(engine.scripts.last_id, json_to_whole(json.at("last_script")));
  restore_values_and_events(json, engine);
  std::vector<Flow> flows;
  for (const Json& flow : json.at("flows")) flows.push_back(json_to_flow(flow, symbols));
  engine.flows.replace(std::move(flows));
  for (const Json& command : json.at("commands"))
    engine.post.commands.push_back(
        {{}, fold_case(command.at(0).get<std::string>()), command.at(1).get<Values>()});
  engine.passes = json_to_whole(json.at("passes"));
  engine.keys = {json_to_word(json.at("seed")), json_to_word(json.at("keys"))};
  if (engine.steps > 0) engine.set_clock(engine.steps - 1);
}

/// A property that the save lacks starts at 0, which is right only for those that no program can name.
void check_properties(const std::vector<PropertyId>& saved, const Symbols& symbols) {
  std::set<PropertyId> known(saved.begin(), saved.end());
  const bool has_repeats = known.size() != saved.size();
  known.insert(property::first_step);
  if (const std::optional<PropertyId> heading = symbols.heading()) known.insert({*heading, *heading + 1});
  if (has_repeats || known.size() != symbols.properties().size())
    throw Error("the saved world is of another scene: they differ in their sprites' properties");
}

}  // namespace

std::string save_world(Engine& engine, const SceneData& original) {
  const std::string description = print_json(describe(engine, original));
  std::string bytes(magic);
  append(bytes, format_version);
  append(bytes, description.size());
  bytes += description;
  append_sprites(engine, bytes);
  append(bytes, XXH3_64bits(bytes.data(), bytes.size()));
  return bytes;
}

void restore_world(Engine& engine, std::string_view bytes) {
  if (!bytes.starts_with(magic)) throw Error("this is not a saved world");
  if (bytes.size() < header_bytes + word_bytes) throw Error("the saved world is cut short");
  const std::uint64_t version = integer_at(bytes, magic.size());
  if (version == 0 || version > format_version) {
    throw Error(fmt::format("the saved world has version {}, and this sparkjit reads versions 1 to {}",
                            version, format_version));
  }
  const std::size_t end = bytes.size() - word_bytes,
                    description_bytes = integer_at(bytes, magic.size() + word_bytes);
  if (XXH3_64bits(bytes.data(), end) != integer_at(bytes, end) || description_bytes > end - header_bytes) {
    throw Error("the saved world is damaged or cut short: its checksum is wrong");
  }
  const Json json =
      parse_json(bytes.substr(header_bytes, description_bytes), "the saved world's description");
  SavedIds ids;
  engine.atomically([&] {
    reading("the saved world", [&] {
      check_scene(json.at("scene"), engine.scene);
      restore_catalog(json, engine, ids);
      version == 1 ? ids.looks.emplace(json_to_whole(json.at("scene").at("number of looks")), engine.scene)
                   : ids.looks.emplace(json.at("looks"), engine.scene);
      restore_surroundings(json, engine);
      motion::build_movement(engine.scene);
    });
  });
  check_properties(ids.properties, engine.scene.symbols);
  restore_sprites(
      engine, bytes.substr(header_bytes + description_bytes, end - header_bytes - description_bytes), ids);
  const HostSprites::Ids& handles = engine.sprites.ids();
  const auto is_free = [&](Handle handle) {
    return handle != 0 && handle < handles.generations.size() && !engine.backend->is_alive(handle);
  };
  if (!std::ranges::all_of(handles.free, is_free) ||
      std::set(handles.free.begin(), handles.free.end()).size() != handles.free.size())
    throw Error("the saved world is damaged: its table of sprites does not make sense");
  engine.watch_again();
}

}  // namespace sparkjit
