#pragma once

#include <array>
#include <string_view>

#include "scalar.hpp"

// What programs and the world around them agree on: the tables that programs read, and the fields of the
// letters that they send and the calls that they make.
namespace sparkjit {

/// A value whose type is known only when the program runs, as five words. Unused parts are 0.
namespace any_part {
enum : std::uint32_t { tag, name, x, y, z, count };
}  // namespace any_part

/// A number or a flag is in `x`.
enum class Tag : Word { nothing, number, name, vector, flag };

namespace world_table {
enum : std::uint32_t {
  clock,     // By `clock_field`.
  by_name,   // A row of `name_field` for each name.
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
  flows,
  zones,
  target_key,  // That of the running script's target.
  count,
};
inline constexpr double cycle_seconds = 1024;
}  // namespace clock_field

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

/// All but the name are numbers.
namespace flow_field {
enum : std::uint32_t { name, kind, on, strength, x, y, direction_x, direction_y, reach, size, count };
inline constexpr std::array<std::string_view, count> names{
    "name", "kind", "on", "strength", "x", "y", "direction-x", "direction-y", "reach", "size"};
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

/// `detail` is a name that holds the rest of the message, or 0.
namespace fault_field {
enum : std::uint32_t { detail, xpos, ypos };
}  // namespace fault_field

namespace push_field {
enum : std::uint32_t { target, xvel, yvel, spin, power, count };
}  // namespace push_field

// A `flow_source` letter is a flow's name, and a `flow` letter the name and a number. A `flow_path` is the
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
enum : std::uint32_t { token, seed, weight, xpos, ypos, first_argument };
}  // namespace host_field

/// If the call failed, the value's name holds the reason.
namespace host_answer {
enum : std::uint32_t { failed, busy, token, value, count = value + any_part::count };
}  // namespace host_answer

}  // namespace sparkjit
