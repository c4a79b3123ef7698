#include "saved_world.hpp"

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>

#include "saved_sprites.hpp"
#include "snapshot.hpp"

namespace sparkjit {
namespace {

using Notice = Noticeboard::Notice;

constexpr std::string_view magic = "SPARKJIT";
constexpr std::uint64_t format_version = 1;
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
  const auto digest = [](const Json& json) {
    const std::string text = fold_case(print_json(json));
    return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
  };
  std::set<std::string> sources;
  for (ProgramId id = 1; id < scene.programs.size(); ++id)
    sources.insert(scene.programs[id].source.library + scene.programs[id].source.text);
  return {{"rate", scene.rate},
          {"lists", digest(spellings(scene.symbols.lists(), scene.symbols))},
          {"named sprites", digest(spellings(scene.symbols.sprites(), scene.symbols))},
          {"programs", digest(sources)},
          {"number of looks", scene.stage.looks.size()}};
}

std::string module_definitions(const SceneData& scene, const std::string& module) {
  std::string text;
  for (const auto& [word, definition] : scene.shared) {
    if (definition->module == module) text += motion::to_text(definition->form) + "\n";
  }
  return text;
}

Json notices_to_json(const std::vector<Notice>& notices, const Symbols& symbols) {
  Json json = Json::array();
  for (const auto& [name, value] : notices)
    json.push_back(Json::array({symbols.spelling(name), to_value(value, symbols)}));
  return json;
}

void for_each_notice(const Json& json, Symbols& symbols, const std::function<void(const Notice&)>& take) {
  for (const Json& entry : json)
    take({symbols.intern(entry.at(0).get<std::string>()), to_any(entry.at(1).get<Value>(), symbols)});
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
            {"parameters", notices_to_json(engine.board.all(name_field::parameter), symbols)},
            {"blackboard", notices_to_json(engine.board.all(name_field::blackboard), symbols)},
            {"proposed", notices_to_json(engine.board.proposals(), symbols)},
            {"delivered", notices_to_json(engine.board.posted(true), symbols)},
            {"emitted", notices_to_json(engine.board.posted(false), symbols)}};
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
SavedIds restore_catalog(const Json& json, Engine& engine) {
  SceneData& scene = engine.scene;
  Symbols& symbols = scene.symbols;
  SavedIds ids;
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
  return ids;
}

void restore_surroundings(const Json& json, Engine& engine) {
  Symbols& symbols = engine.scene.symbols;
  Noticeboard& board = engine.board;
  for (const Json& saved : json.at("scripts")) {
    engine.scripts.check_room(1);
    const Scripts::Pointer script = read_snapshot(saved.at("snapshot"), engine, true);
    script->id = json_to_whole(saved.at("id"));
    if (engine.scripts.find(script->id)) throw Error("the saved world is damaged: two programs have one id");
    script->module = saved.at("module");
    engine.scripts.add(script);
    engine.scripts.last_id = std::max(engine.scripts.last_id, script->id);
  }
  engine.scripts.last_id = std::max(engine.scripts.last_id, json_to_whole(json.at("last_script")));
  for_each_notice(json.at("parameters"), symbols, [&](const Notice& notice) {
    board.write(notice.name, name_field::parameter, notice.value);
  });
  for_each_notice(json.at("blackboard"), symbols, [&](const Notice& notice) {
    board.write(notice.name, name_field::blackboard, notice.value);
  });
  for_each_notice(json.at("proposed"), symbols, [&](const Notice& notice) { board.propose(notice); });
  for_each_notice(json.at("delivered"), symbols, [&](const Notice& notice) { board.post(notice, true); });
  for_each_notice(json.at("emitted"), symbols, [&](const Notice& notice) { board.post(notice, false); });
  std::vector<Flow> flows;
  for (const Json& flow : json.at("flows")) flows.push_back(json_to_flow(flow, symbols));
  engine.flows.replace(std::move(flows));
  for (const Json& command : json.at("commands"))
    engine.post.commands.push_back(
        {{}, fold_case(command.at(0).get<std::string>()), command.at(1).get<Values>()});
  engine.steps = json_to_whole(json.at("steps"));
  engine.passes = json_to_whole(json.at("passes"));
  engine.keys = {json_to_word(json.at("seed")), json_to_word(json.at("keys"))};
  if (engine.steps > 0) engine.set_clock(engine.steps - 1);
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
  if (const std::uint64_t version = integer_at(bytes, magic.size()); version != format_version) {
    throw Error(fmt::format("the saved world has version {}, and this sparkjit reads version {}", version,
                            format_version));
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
      ids = restore_catalog(json, engine);
      restore_surroundings(json, engine);
      motion::build_movement(engine.scene);
    });
  });
  if (std::set(ids.properties.begin(), ids.properties.end()).size() != ids.properties.size() ||
      ids.properties.size() != engine.scene.symbols.properties().size()) {
    throw Error("the saved world is of another scene: they differ in their sprites' properties");
  }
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
