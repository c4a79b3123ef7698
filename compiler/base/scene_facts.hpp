#pragma once

#include <map>
#include <set>

#include "limits.hpp"
#include "sparkjit/signature.hpp"
#include "symbols.hpp"

namespace sparkjit {

struct BodyPoint {
  NameId name = 0;
  std::array<float, 2> at{};
};

struct Actuator {
  NameId name = 0;
  std::array<float, 2> point{}, direction{1, 0};
  bool is_in_picture = false;
  float force = 0;
};

/// The parts of a body that programs know at load.
struct BodyPlan {
  std::vector<BodyPoint> points;
  std::vector<Actuator> actuators;
};

struct PlayableEffect {
  NameId name = 0;
  std::vector<std::string> parameters;  // In lower case.
};

/// What programs are checked against, apart from names and properties. It never changes once a scene is
/// loaded.
struct SceneFacts {
  double rate = 60;
  std::uint32_t budget = limits::default_budget;
  float picture_height = 0;
  std::vector<Signature> host_words;
  std::vector<BodyPlan> bodies{1};  // The first has no parts.
  std::map<NameId, std::uint32_t> body_of;
  std::uint32_t scene_flows = 0;  // Programs may add more, but none is ever removed.
  std::set<NameId> zone_names, media, local_lists;
  std::vector<PlayableEffect> effects;
  /// 0 for a scene that is run alone. In an effect that is played, each sprite, list and map has a name
  /// below this, and its *scoped* name, for one instance, is greater by this for each slot before that one's.
  Word name_stride = 0;

  bool has_instances() const { return name_stride != 0; }
  NameId scoped(NameId name, Word slot) const {
    return name < name_stride || !has_instances() ? name + slot * name_stride : 0;
  }
  std::uint32_t body_of_sprite(NameId sprite) const {
    return body_of.contains(sprite) ? body_of.at(sprite) : 0;
  }
};

/// Whether no program may call a command, whatever the allow list says. `name` is in lower case.
inline bool is_barred_command(std::string_view name) {
  return name.starts_with("edit.") || name.starts_with("pkg.") || name.starts_with("catalog.") ||
         name == "physics.configure" || name == "physics.enable" || name == "physics.disable";
}

}  // namespace sparkjit
