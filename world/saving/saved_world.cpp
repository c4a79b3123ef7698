#include "saved_world.hpp"

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>

#include "saved_catalog.hpp"
#include "saved_instances.hpp"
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

/// Effects that the host has loaded are found from here.
std::filesystem::path folder_of_scene(Engine& engine) {
  return std::filesystem::absolute(engine.simulations().effect(0).files.in_order()[0])
      .lexically_normal()
      .parent_path();
}

Json describe_additions(Engine& engine) {
  Json json = Json::array();
  for (const auto& [list, file, options] : engine.simulations().additions()) {
    json.push_back(
        !list.empty()
            ? Json(list)
            : Json{{"file", file.lexically_normal().lexically_proximate(folder_of_scene(engine)).string()},
                   {"name", options.name},
                   {"above", options.above},
                   {"max_instances", options.max_instances}});
  }
  return json;
}

void restore_additions(const Json& json, Engine& engine) {
  Simulations& simulations = engine.simulations();
  // Version 1 could only add lists.
  const Json& lists = json.at("lists");
  for (std::size_t n = simulations.places()[0].list_count; !json.contains("additions") && n < lists.size();
       ++n)
    simulations.reserve_list(lists.at(n).get<std::string>());
  for (const Json& added : json.value("additions", Json::array())) {
    if (added.is_string()) {
      simulations.reserve_list(added.get<std::string>());
    } else {
      simulations.load_effect(
          (folder_of_scene(engine) / added.at("file").get<std::string>()).lexically_normal(),
          {added.at("name"), added.at("above"), json_to_word(added.at("max_instances"))});
    }
  }
  simulations.find_added_lists();
}

/// `sprites` takes the runs of the effects.
Json describe(Engine& engine, std::string& sprites) {
  Json json = describe_catalog(engine.scene());
  json.update(describe_scene(engine.scene()));
  json.update({{"world_steps", engine.steps},
               {"rewinds", engine.context().rewinds},
               {"additions", describe_additions(engine)},
               {"last_instance", engine.instances().last_id},
               {"instance_names", engine.instances().names},
               {"commands", Json::array()},
               {"effects", Json::array()}});
  for (const SentCommand& command : engine.context().commands)
    json["commands"].push_back(Json::array({command.name, command.arguments}));
  engine.simulations().for_each([&](Simulation& simulation) {
    if (!simulation.state().has_instances()) return;
    const std::size_t first = sprites.size();
    append_sprites(simulation.state(), sprites);
    Json& effect = json["effects"].emplace_back(describe_catalog(simulation));
    effect.update(describe_instances(simulation));
    effect.update({{"effect", engine.simulations().places()[simulation.state().place].path},
                   {"sprite_bytes", sprites.size() - first}});
  });
  return json;
}

/// Takes its sprites off the front of `sprites`.
void restore_effect(const Json& json, Engine& engine, std::string_view& sprites) {
  const std::string_view own = sprites.substr(0, json_to_whole(json.at("sprite_bytes"), sprites.size()));
  sprites.remove_prefix(own.size());
  Simulations& simulations = engine.simulations();
  const std::string name = json.at("effect");
  const std::uint32_t place = std::ranges::find(simulations.places(), fold_case(name),
                                                [](const EffectPlace& any) { return fold_case(any.path); }) -
                              simulations.places().begin();
  // An effect that is not playing may have been changed or removed.
  const bool is_playing = !std::ranges::all_of(json.at("instances"), &Json::is_null);
  const bool is_known = place > 0 && place < simulations.places().size();
  if (!is_playing && (!is_known || !is_same_file(json, simulations.effect(place)))) return;
  if (!is_known)
    throw Error("the saved world is of another scene: it is playing an effect named " + quote(name));
  if (simulations.find(place) != nullptr)
    throw Error("the saved world is damaged: its effects are out of order");

  Simulation& simulation = simulations[place];
  try {
    const SavedIds ids = restore_catalog(json, simulation, format_version);
    restore_instances(json, simulation);
    simulations.share_limit(place);
    restore_sprites(simulation.state(), own, ids);
  } catch (const Error& error) {
    throw Error(fmt::format("{} (in the effect {})", error.what(), quote(name)));
  }
  simulation.growth().watch_again();
  simulations.recount(place);
}

void check_ids(Engine& engine) {
  const SimulationState& scene = engine.scene().state();
  const SpriteIds::State& handles = scene.ids.state();
  const auto is_free = [&](Handle handle) {
    return handle != 0 && handle < handles.generations.size() && !scene.backend->is_alive(handle);
  };
  if (!std::ranges::all_of(handles.free, is_free) ||
      std::set(handles.free.begin(), handles.free.end()).size() != handles.free.size())
    throw Error("the saved world is damaged: its table of sprites does not make sense");
  std::size_t instances = 0;
  bool are_known = true;
  engine.simulations().for_each([&](Simulation& simulation) {
    simulation.state().instances.for_each_live([&](const Instance& instance) {
      instances += instance.id != 0 ? 1 : 0;
      are_known = are_known && instance.id <= engine.instances().last_id;
    });
  });
  if (!are_known || instances != engine.instances().live() || instances > limits::instances)
    throw Error("the saved world is damaged: the ids of its instances do not make sense");
}

void restore(const Json& json, std::string_view sprites, Engine& engine, std::uint64_t version) {
  Simulation& scene = engine.scene();
  const SavedIds ids = restore_catalog(json, scene, version);
  restore_additions(json, engine);
  restore_scene(json, scene);
  check_properties(ids, scene.state().catalog.schema);
  for (const Json& command : json.at("commands"))
    engine.context().commands.push_back(
        {{}, fold_case(command.at(0).get<std::string>()), command.at(1).get<Values>()});
  engine.steps = json_to_whole(json.at(version == 1 ? "steps" : "world_steps"));
  if (version > 1) {
    engine.context().rewinds = json_to_word(json.at("rewinds"));
    engine.instances().last_id = json_to_whole(json.at("last_instance"), INT64_MAX);
    for (const auto& [name, id] : json.at("instance_names").items())
      engine.instances().names[name] = json_to_whole(id);
    for (const Json& effect : json.at("effects")) restore_effect(effect, engine, sprites);
  }
  restore_sprites(scene.state(), sprites, ids);
  scene.growth().watch_again();
  engine.instances().find_again();
  check_ids(engine);
}

}  // namespace

std::string save_world(Engine& engine) {
  std::string sprites_of_effects;
  const std::string description = print_json(describe(engine, sprites_of_effects));
  std::string bytes(magic);
  append(bytes, format_version);
  append(bytes, description.size());
  bytes += description;
  bytes += sprites_of_effects;
  append_sprites(engine.scene().state(), bytes);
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
  const std::string_view sprites =
      bytes.substr(header_bytes + description_bytes, end - header_bytes - description_bytes);
  reading("the saved world", [&] { restore(json, sprites, engine, version); });
}

}  // namespace sparkjit
