#pragma once

#include <set>

#include "definitions.hpp"
#include "limits.hpp"
#include "programs.hpp"
#include "sparkjit/signature.hpp"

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

/// What programs are checked against, and what they come to. A world has its own copy, which grows as
/// the host adds to it.
struct Catalog {
  double rate = 60;
  std::uint32_t budget = limits::default_budget;
  float picture_height = 0;
  Symbols symbols;
  Programs programs;
  motion::Definitions shared;
  std::vector<Signature> host_words;
  std::vector<BodyPlan> bodies{1};  // The first has no parts.
  std::map<NameId, std::uint32_t> body_of;
  std::uint32_t scene_flows = 0;  // Programs may add more, but none is ever removed.
  std::set<NameId> zone_names, media;
  /// Its routines end the runs of motion programs: the first a sprite's own, the second a targeted one.
  motion::Code movement;
  std::set<NameId> movement_names;

  // What the world must keep up for the programs.
  std::set<NameId> heard_events, counted_lists, obstacles;
  std::set<NameId> read_parameters;  // The host may set these, even once their programs have gone.
  bool any_sprite_may_be_named = false;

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
