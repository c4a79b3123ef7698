#pragma once

#include <algorithm>
#include <cfloat>
#include <filesystem>

#include "kernel_library.hpp"
#include "modules.hpp"
#include "sparkjit/bridge.hpp"
#include "sparkjit/stage.hpp"
#include "world_tables.hpp"

namespace sparkjit {

/// Stands for a sprite that the scene named or the host made, which lives on outside any list. 0 is none.
using Handle = Word;

/// A property's value, in the type that the sprite holds it in.
struct Setting {
  PropertyId property = 0;
  Word value = 0;
};

struct Row {
  std::uint32_t look = 0;
  std::vector<Setting> settings;
};

/// One `[[sprite]]`, or the tiles of a `[[map]]`.
struct SpriteEntry {
  NameId name = 0;
  NameId label = 0;  // The table's name, which its sprites have only if there is one.
  ProgramId program = 0;
  std::vector<ListId> lists;  // Sorted, with no repeats.
  std::uint32_t count = 1;
  Row shared;
  std::vector<Row> rows;  // Empty, or one for each copy.
  std::vector<Setting> spread;
};

/// One entry of `each_step`.
struct Call {
  NameId single = 0;  // If 0, the call runs `list`.
  ListId list = 0;
  std::uint32_t period = 1;
  std::vector<std::uint32_t> on{0};  // Sorted.
  SourceLocation place;              // Of the name of what it runs.

  bool is_due(std::uint64_t step) const {
    return period == 1 ? !on.empty() : std::ranges::binary_search(on, step % period);
  }
};

struct Module {
  std::string name;
  std::vector<motion::Launch> launches;
};

struct Obstacle {
  float left = 0, top = 0, right = 0, bottom = 0;
};

struct Flow {
  explicit Flow(NameId name) {
    fields[flow_field::name] = name;
    for (const auto& [field, value] : {std::pair{flow_field::on, 1.0F},
                                       {flow_field::direction_x, 1.0F},
                                       {flow_field::reach, FLT_MAX},
                                       {flow_field::size, 100.0F}}) {
      set(field, value);
    }
  }

  NameId name() const { return fields[flow_field::name]; }
  void set(std::uint32_t field, float value) { fields[field] = bits_of(flush_denormal(value)); }

  std::array<Word, flow_field::count> fields{};
  /// The points that its centre has yet to reach.
  std::vector<std::array<float, 2>> path;
  float speed = 0;
};

class FilesRead {
 public:
  void add(const std::filesystem::path& path) {
    if (known_.insert(path).second) in_order_.push_back(path);
  }
  const std::vector<std::filesystem::path>& in_order() const { return in_order_; }

 private:
  std::set<std::filesystem::path> known_;
  std::vector<std::filesystem::path> in_order_;
};

struct Effect;

/// One `[[effect]]`, or one that the host has loaded.
struct ChildEffect {
  std::string name;
  std::shared_ptr<const Effect> effect;
  std::optional<ListId> above;  // Of the scene that plays it.
  std::uint32_t max_instances = UINT32_MAX;
};

/// A scene or an effect where it stands in a world. One file may stand in several places.
struct EffectPlace {
  ChildEffect as;
  std::string path;  // Such as "boom.ember"; empty for the scene.
  std::uint32_t parent = 0;
  std::uint32_t first_list = 0, list_count = 0, first_look = 0;  // In the world's stage.
  std::vector<std::uint32_t> depth;     // Lists are drawn in the order of this, followed by their own ids.
  std::vector<std::uint32_t> children;  // The places of the effect's own.
};

/// The effects that worlds of one scene have loaded, so that they share those too.
struct LoadedEffects {
  struct Entry {
    std::shared_ptr<const Effect> effect;
    std::size_t digest = 0;  // Of its files.
  };

  std::mutex mutex;
  std::map<std::filesystem::path, Entry> by_path;
};

/// A checked scene file: what its worlds and instances share, and never change.
struct Effect {
  Catalog catalog;
  std::shared_ptr<KernelLibrary> kernels = std::make_shared<KernelLibrary>();
  FilesRead files;
  /// For a scene that is run alone, its effects' lists and looks follow its own.
  Stage stage;
  std::vector<std::uint32_t> blur_history;  // By list of its own.
  std::uint32_t camera_history = 0;  // Past positions that blur needs of the sprite that the camera follows.
  std::uint32_t plain_look = 0;      // For the sprites that the host makes.
  Bridge bridge;
  std::uint64_t seed = 0;
  std::uint32_t max_sprites = limits::default_sprites;
  std::vector<SpriteEntry> sprites;
  std::uint64_t sprite_count = 0;
  std::vector<Call> each_step;
  std::vector<Module> modules;
  std::vector<std::pair<NameId, Value>> parameters;
  std::multimap<std::uint64_t, std::pair<NameId, Value>> events;  // By step, from 1.
  std::set<NameId> actuator_names;
  std::vector<Flow> flows;
  std::vector<std::array<Word, zone_field::count>> zones;
  std::vector<std::vector<Obstacle>> maps;  // The solid tiles of each.

  std::array<float, 2> anchor{};
  std::vector<NameId> outer;
  std::uint32_t prewarm_steps = 0;
  std::vector<ChildEffect> children;
  /// For a scene that is run alone: itself, and then each effect after the one that plays it.
  std::vector<EffectPlace> places;
  std::shared_ptr<LoadedEffects> loaded = std::make_shared<LoadedEffects>();
};

/// Adds the places of an effect and of those that it plays, and their lists and looks. Throws `Error`, and
/// changes nothing, if that is past the limit of effects.
void add_places(std::vector<EffectPlace>& places, Stage& stage, std::uint32_t parent,
                const ChildEffect& child);

/// What is wrong with giving an effect that name in a scene with these, or nothing.
std::optional<std::string> fault_in_effect_name(std::string_view name, const Symbols& scene);

/// What is wrong if a scene with these names plays the effect, or nothing.
std::optional<std::string> fault_in_outer_names(const Effect& effect, const Symbols& scene);

}  // namespace sparkjit
