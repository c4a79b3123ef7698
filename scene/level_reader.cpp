#include "level_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>

#include "limits.hpp"
#include "reading.hpp"

namespace sparkjit {
namespace {

using Pair = std::array<float, 2>;

Value read_value(const Field& field) {
  if (!field) return {};
  if (field.is_text()) return *field.text();
  if (field.is_flag()) return *field.flag();
  if (!field.is_array()) return field.real().value_or(0);
  const std::vector<Field> items = field.items();
  Vector vector{};
  if (items.size() != 2 && items.size() != 3) field.expected("a vector of two or three numbers");
  for (std::size_t n = 0; n < std::min(items.size(), vector.size()); ++n)
    vector[n] = items[n].real().value_or(0);
  return vector;
}

/// A word or a pair, as a unit vector, and whether it is `up` or `down`.
std::pair<Pair, bool> read_direction(const Field& field, const std::vector<std::string_view>& words) {
  constexpr std::array<Pair, 6> directions{{{0, -1}, {0, 1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
  if (!field.is_array()) {
    const std::size_t index = field.choice(words).value_or(2);
    return {directions[index], index < 2};
  }
  const auto [x, y] = field.pair().value_or(Pair{1, 0});
  const double length = std::sqrt(static_cast<double>(x) * x + static_cast<double>(y) * y);
  if (length == 0) field.expected("a direction, which [0, 0] is not");
  return {{static_cast<float>(x / length), static_cast<float>(y / length)}, false};
}

Actuator read_actuator(Section& section, const BodyPlan& body, Symbols& symbols) {
  Actuator actuator;
  const Field point = section["point"];
  if (point.is_text()) {
    const auto found = std::ranges::find(body.points, symbols.intern(*point.text()), &BodyPoint::name);
    if (found == body.points.end()) point.expected("one of this sprite's 'points', or [x, y]");
    actuator.point = found != body.points.end() ? found->at : Pair{};
  } else {
    actuator.point = point.pair().value_or(Pair{});
  }
  std::tie(actuator.direction, actuator.is_in_picture) =
      read_direction(section["direction"], {"up", "down", "forward", "back", "right", "left"});
  actuator.force = section.required("force").real().value_or(0);
  return actuator;
}

}  // namespace

void read_parameters(Section& parameters, Loading& scene) {
  for (const Field& field : parameters.entries())
    scene.effect.parameters.emplace_back(scene.symbols.intern(field.key()), read_value(field));
}

void read_event(Section& event, Loading& scene) {
  const std::int64_t step = event.required("step").integer(1, INT64_MAX).value_or(1);
  const NameId name = read_new_name(event.required("name"), scene.symbols).value_or(0);
  scene.effect.events.emplace(step, std::pair(name, read_value(event["payload"])));
}

void read_zone(Section& zone, Loading& scene) {
  std::array<Word, zone_field::count>& fields = scene.effect.zones.emplace_back();
  fields[zone_field::name] = read_new_name(zone.required("name"), scene.symbols).value_or(0);
  fields[zone_field::medium] = read_new_name(zone["medium"], scene.symbols).value_or(0);
  scene.facts.zone_names.insert(fields[zone_field::name]);
  if (fields[zone_field::medium] != 0) scene.facts.media.insert(fields[zone_field::medium]);

  const Field rect = zone["rect"], circle = zone["circle"];
  if (static_cast<bool>(rect) == static_cast<bool>(circle)) {
    return zone.fault("a zone has one shape: give rect = [x, y, width, height] or circle = [x, y, radius]");
  }
  std::array<float, 4> values{};
  std::size_t n = 0;
  for (const Field& item : rect ? rect.items(4) : circle.items(3)) {
    values[n] = item.real(n < 2 ? -FLT_MAX : FLT_MIN).value_or(0);
    ++n;
  }
  fields[zone_field::left] = bits_of(values[0]);
  fields[zone_field::top] = bits_of(values[1]);
  fields[zone_field::right] = bits_of(values[0] + values[2]);
  fields[zone_field::bottom] = bits_of(values[1] + values[3]);
  fields[zone_field::radius] = bits_of(circle ? values[2] : 0);
}

void read_flow(Section& section, Loading& scene) {
  const Field name = section.required("name");
  Flow flow(read_new_name(name, scene.symbols).value_or(0));
  if (name && std::ranges::count(scene.effect.flows, flow.name(), &Flow::name) > 0)
    name.fault("another flow has this name");
  if (scene.effect.flows.size() >= limits::flows)
    section.fault(fmt::format("this is past the limit of {} flows", limits::flows));
  const auto set = [&](std::uint32_t field, std::optional<float> value) {
    if (value) flow.set(field, *value);
  };
  set(flow_field::kind, section["kind"].choice({"uniform", "radial", "vortex", "noise"}));
  set(flow_field::on, section["on"].flag());
  set(flow_field::strength, section["strength"].real());
  set(flow_field::reach, section["reach"].real(0));
  set(flow_field::size, section["size"].real(FLT_MIN));
  const Pair at = section["at"].pair().value_or(Pair{});
  const auto [direction, is_upright] = read_direction(section["direction"], {"up", "down", "right", "left"});
  flow.set(flow_field::upright, is_upright ? 1 : 0);
  for (std::uint32_t axis = 0; axis < 2; ++axis) {
    flow.set(flow_field::x + axis, at[axis]);
    flow.set(flow_field::direction_x + axis, direction[axis]);
  }
  scene.effect.flows.push_back(std::move(flow));
  ++scene.facts.scene_flows;
}

std::uint32_t read_body(Section& sprite, Loading& scene) {
  BodyPlan body;
  sprite["points"].section([&](Section& points) {
    for (const Field& point : points.entries())
      body.points.push_back({scene.symbols.intern(point.key()), point.pair().value_or(Pair{})});
  });
  sprite["actuators"].section([&](Section& actuators) {
    for (const Field& field : actuators.entries()) {
      field.section([&](Section& section) {
        body.actuators.push_back(read_actuator(section, body, scene.symbols));
        body.actuators.back().name = scene.symbols.intern(field.key());
        const bool is_new = scene.effect.actuator_names.insert(body.actuators.back().name).second;
        if (is_new && scene.effect.actuator_names.size() == limits::actuators + 1)
          field.fault(
              fmt::format("this scene is past the limit of {} names of actuators", limits::actuators));
      });
    }
  });
  if (body.points.empty() && body.actuators.empty()) return 0;
  scene.facts.bodies.push_back(std::move(body));
  return scene.facts.bodies.size() - 1;
}

}  // namespace sparkjit
