#include "saved_catalog.hpp"

#include <fmt/format.h>

#include "snapshot.hpp"

namespace sparkjit {
namespace {

[[noreturn]] void refuse_scene(std::string_view part) {
  throw Error(fmt::format("the saved world is of another scene: they differ in {}", part));
}

std::vector<std::string> spellings(const std::vector<NameId>& names, const Symbols& symbols) {
  std::vector<std::string> texts(names.size());
  std::ranges::transform(names, texts.begin(), [&](NameId name) { return symbols.spelling(name); });
  return texts;
}

/// The parts of a file that a saved world depends on. Its looks, layout and comments may change.
Json fingerprint(const Effect& effect) {
  const Catalog& catalog = effect.catalog;
  std::set<std::string> sources;
  for (ProgramId id = 1; id < catalog.programs.size(); ++id)
    sources.insert(catalog.programs[id].source.library + catalog.programs[id].source.text);
  Json parts{{"rate", catalog.facts->rate},
             {"lists", digest(spellings(catalog.symbols.lists(), catalog.symbols))},
             {"named sprites", digest(spellings(catalog.symbols.sprites(), catalog.symbols))},
             {"programs", digest(sources)}};
  if (catalog.facts->has_instances()) parts["outer names"] = digest(spellings(effect.outer, catalog.symbols));
  return parts;
}

std::string module_definitions(const motion::Definitions& shared, const std::string& module) {
  std::string text;
  for (const auto& [word, definition] : shared) {
    if (definition->module == module) text += motion::to_text(definition->form) + "\n";
  }
  return text;
}

void restore_modules(const Json& saved, Simulation& scene, Draft& draft) {
  std::vector<std::string>& names = scene.scripts().modules;
  std::map<std::string, std::string> modules;
  for (const Json& module : saved) modules[names.emplace_back(module.at(0))] = module.at(1);
  // Definitions that are still the scene's keep their places there, for errors.
  motion::Definitions& shared = draft.change_shared();
  std::erase_if(
      modules, [&](const auto& module) { return module.second == module_definitions(shared, module.first); });
  std::erase_if(shared, [&](const auto& entry) {
    return modules.contains(entry.second->module) || std::ranges::count(names, entry.second->module) == 0;
  });
  for (const auto& module : modules) {
    scene.growth().check(module.second, module.first, [&](const Snippet& snippet, Diagnostics& diagnostics) {
      motion::declare_module(module.first, snippet, shared, diagnostics);
    });
  }
}

void restore_sprite_ids(const Json& json, SimulationState& scene) {
  Symbols& symbols = scene.catalog.symbols;
  SpriteIds::State ids{json_to_words(json.at("generations"))};
  if (ids.generations.empty()) throw Error("the saved world is damaged: it has no table of sprites");
  for (const Json& sprite : json.at("sprites")) {
    const NameId name = symbols.intern(sprite.at(0).get<std::string>());
    if (!symbols.is_sprite(name)) symbols.declare_sprite(name);
    ids.by_name.resize(symbols.name_count());
    ids.by_name[name] = {json_to_word(sprite.at(1)), json_to_word(sprite.at(2))};
  }
  // Older files lack these.
  ids.free = json_to_words(json.value("free_handles", Json::array()));
  ids.next_search = json_to_whole(json.value("next_search", Json(ids.next_search)));
  scene.ids.restore(ids);
}

std::vector<PropertyId> restore_properties(const Json& saved, Schema& schema) {
  std::vector<PropertyId> ids;
  if (saved.size() > 2 * limits::variables + 2 * limits::actuators)
    throw Error("the saved world is damaged: it has too many properties");
  for (const std::string& name : saved.get<std::vector<std::string>>()) {
    // Some come only with their neighbours.
    name.starts_with("%box") ? schema.use_box() : schema.use(name);
    ids.push_back(schema.declare(name, PropertyType::real));
  }
  return ids;
}

}  // namespace

bool is_same_file(const Json& json, const Effect& effect) {
  std::set<std::string> properties;
  for (const Attribute& property : effect.catalog.schema.properties()) properties.insert(property.name);
  return json.at("scene") == fingerprint(effect) &&
         json.at("properties").get<std::set<std::string>>() == properties;
}

void check_properties(const SavedIds& ids, const Schema& schema) {
  const std::vector<PropertyId>& saved = ids.properties;
  const std::set<PropertyId> known(saved.begin(), saved.end());
  bool fits = known.size() == saved.size();
  for (PropertyId id = 0; id < schema.properties().size(); ++id)
    fits = fits && (known.contains(id) || schema.properties()[id].is_optional_in_saves);
  if (!fits) refuse_scene("their sprites' properties");
}

Json describe_catalog(Simulation& simulation) {
  const SimulationState& state = simulation.state();
  const Catalog& catalog = state.catalog;
  const Symbols& symbols = catalog.symbols;
  Json json{{"scene", fingerprint(state.effect)},
            {"looks", describe_looks(state.effect)},
            {"passes", state.passes}};
  for (NameId name = 0; name < symbols.name_count(); ++name) json["names"].push_back(symbols.spelling(name));
  for (const Attribute& property : catalog.schema.properties()) json["properties"].push_back(property.name);
  for (ProgramId id = 0; id < catalog.programs.size(); ++id) {
    const ProgramSource& source = catalog.programs[id].source;
    Json& program = json["programs"].emplace_back();
    if (id == 0 || source.role != motion::Role::sprite) continue;
    program = describe_program(id, catalog);
    program["body"] = source.body;
  }
  if (state.has_instances()) return json;

  const SpriteIds::State& ids = state.ids.state();
  json.update({{"lists", spellings(symbols.lists(), symbols)},
               {"generations", ids.generations},
               {"free_handles", ids.free},
               {"next_search", ids.next_search},
               {"sprites", Json::array()},
               {"modules", Json::array()}});
  for (const NameId name : symbols.sprites())
    json["sprites"].push_back(
        Json::array({symbols.spelling(name), state.ids.id_of(name).index, state.ids.id_of(name).generation}));
  for (const std::string& module : simulation.scripts().modules)
    json["modules"].push_back(Json::array({module, module_definitions(catalog.shared, module)}));
  return json;
}

SavedIds restore_catalog(const Json& json, Simulation& simulation, std::uint64_t version) {
  SimulationState& state = simulation.state();
  Catalog& catalog = state.catalog;
  const Json ours = fingerprint(state.effect);
  for (const auto& [part, value] : ours.items()) {
    if (json.at("scene").at(part) != value)
      refuse_scene(part == "rate" || part == "programs" ? "their " + part
                                                        : "their " + part + ", or in the order of those");
  }
  SavedIds ids;
  for (const Json& name : json.at("names"))
    ids.names.push_back(catalog.symbols.intern(name.get<std::string>()));
  if (!state.has_instances()) {
    const Json& lists = json.at("lists");
    for (std::size_t n = catalog.symbols.lists().size(); n < lists.size(); ++n)
      simulation.growth().add_list(lists.at(n).get<std::string>());
    restore_sprite_ids(json, state);
  }
  simulation.growth().grow([&](Draft& draft) {
    ids.properties = restore_properties(json.at("properties"), draft.schema);
    if (!state.has_instances()) restore_modules(json.at("modules"), simulation, draft);
    for (const Json& program : json.at("programs")) {
      const std::uint32_t body = program.is_null() ? 0 : json_to_word(program.at("body"));
      if (body >= catalog.facts->bodies.size()) refuse_scene("their bodies");
      const ProgramId id = ids.programs.emplace_back(
          program.is_null() ? 0 : read_program(program, {.body = body}, simulation, draft));
      if (id != 0) ids.states.try_emplace(id, program, draft.tree_of(id), draft.links_of(id));
    }
    // Only the scene's own catalog can grow.
    if (state.has_instances() && draft.schema.first_past() != catalog.schema.first_past())
      refuse_scene("their sprites' properties");
    if (state.has_instances() &&
        std::ranges::any_of(ids.programs, [&](ProgramId id) { return id >= catalog.programs.size(); }))
      refuse_scene("their programs");
  });
  check_properties(ids, catalog.schema);
  version == 1 ? ids.looks.emplace(json_to_whole(json.at("scene").at("number of looks")), state.effect)
               : ids.looks.emplace(json.at("looks"), state.effect);
  state.passes = json_to_whole(json.at("passes"));
  return ids;
}

}  // namespace sparkjit
