#pragma once

#include <array>
#include <string_view>

#include "scalar.hpp"

// What programs and the world around them agree on: the tables that programs read, and the fields of the
// messages that they send and the calls that they make.
namespace sparkjit {

/// A value whose type is known only when the program runs, as five words. Unused parts are 0.
namespace any_part {
enum : std::uint32_t { tag, name, x, y, z, count };
}  // namespace any_part

/// A number or a flag is in `x`.
enum class Tag : Word { nothing, number, name, vector, flag };

namespace world_table {
enum : std::uint32_t {
  sizes,  // By `size_field`.
  // In an effect that is played, these two say where in `by_instance` the instances' values start.
  clock,    // By `clock_field`.
  by_name,  // A row of `name_field` for each name.
  by_instance,
  payloads,  // A row of `payload_field` for each event that the wave's programs may have yet to hear.
  flows,
  zones,
  count,
};
}  // namespace world_table

namespace clock_field {
enum : std::uint32_t {
  time,
  cycle,          // From 0 to 1 in each `cycle_seconds`. Unlike `time` it loses no precision.
  step,           // From 1.
  first_to_hear,  // The first step whose events a program hears, if this is its first run.
  target_key,     // That of the running script's target.
  // The rest are for an instance only.
  down_x,  // The world's down, in its frame.
  down_y,
  first_of_move,  // A `frame_field` each: from its frame of the step before to this one.
  first_of_levels = first_of_move + 4,  // A row of `level_field` for each scene around it that has flows.
};
inline constexpr double cycle_seconds = 1024;
}  // namespace clock_field

/// A turn and a scale, as the image of the x axis, and then a shift.
namespace frame_field {
enum : std::uint32_t { axis_x, axis_y, x, y, count };
}

/// From an instance's frame to that of a scene around it, and that scene's `cycle`.
namespace level_field {
enum : std::uint32_t { cycle = frame_field::count, count };
inline constexpr std::array<std::string_view, count> names{"axis-x", "axis-y", "x", "y", "cycle"};
}  // namespace level_field

namespace size_field {
/// A set of flows has `flow_set_rows`: the instance's own, then those of each level. Then come the first row
/// and the count of rows for each level.
enum : std::uint32_t { flows, zones, flow_set_rows, levels, first_of_levels };
}  // namespace size_field

namespace payload_field {
enum : std::uint32_t { value, step = any_part::count, count };
}

namespace name_field {
enum : std::uint32_t {
  parameter = 0,
  blackboard = parameter + any_part::count,
  first_payload = blackboard + any_part::count,
  events,
  trigger,
  members,
  count = 16,
};
}  // namespace name_field

/// All but the name are numbers. If it is `upright`, its direction is the world's up or down.
namespace flow_field {
enum : std::uint32_t {
  name,
  kind,
  on,
  strength,
  x,
  y,
  direction_x,
  direction_y,
  reach,
  size,
  upright,
  count
};
inline constexpr std::array<std::string_view, count> names{
    "name", "kind", "on", "strength", "x", "y", "direction-x", "direction-y", "reach", "size", "upright"};
}  // namespace flow_field

/// With a radius, a zone is a circle around (left, top).
namespace zone_field {
enum : std::uint32_t { name, medium, left, top, right, bottom, radius, count };
inline constexpr std::array<std::string_view, count> names{"name",  "medium", "left",  "top",
                                                           "right", "bottom", "radius"};
}  // namespace zone_field

namespace event_field {
enum : std::uint32_t { name, payload, xpos = payload + any_part::count, ypos, count };
}  // namespace event_field

namespace blackboard_field {
/// `writer` is a key, and `order` counts its writes in one run.
enum : std::uint32_t { name, value, writer = value + any_part::count, order, count };
}  // namespace blackboard_field

namespace addition_field {
enum : std::uint32_t { name, amount };
}  // namespace addition_field

/// `detail` is a name that holds the rest of the message, or 0.
namespace fault_field {
enum : std::uint32_t { detail, xpos, ypos };
}  // namespace fault_field

namespace play_field {
/// Then an any for each parameter. `carrier` is the key of the sender if that is what it is attached to.
enum : std::uint32_t {
  x,
  y,
  angle,
  scale,
  tint,
  has_seed = tint + 4,
  seed,
  attachment,
  carrier,
  carrier_name,
  first_parameter
};
}  // namespace play_field

enum class AttachedTo : Word { nothing, sender, name };

namespace push_field {
enum : std::uint32_t { target, xvel, yvel, spin, power, count };
}  // namespace push_field

// A `flow_source` message is a flow's name, and a `flow` message the name and a number. A `flow_path` is the
// name, a speed, and x and y for each point. A `result` is an any, and a `command` an any for each key.

/// A call's fields, then room for its answers, are rows with a word for each lane of the widest vector.
inline constexpr std::uint32_t widest_vector = 16;
using CallRow = std::array<Word, widest_vector>;

namespace collision_field {
inline constexpr std::size_t count = 8;
enum : std::uint32_t { target, key, x, y, move_x, move_y, width, height };  // Of the box.
}  // namespace collision_field

namespace collision_answer {
/// The travel is from where the box began to where it meets the face.
enum : std::uint32_t { hit, travel_x, travel_y, normal_x, normal_y, count };
}  // namespace collision_answer

/// Then an any for each argument, or the captured values of a function.
namespace host_field {
enum : std::uint32_t { token, seed, weight, xpos, ypos, instance, first_argument };
}  // namespace host_field

/// If the call failed, the value's name holds the reason.
namespace host_answer {
enum : std::uint32_t { failed, busy, token, value, count = value + any_part::count };
}  // namespace host_answer

}  // namespace sparkjit
