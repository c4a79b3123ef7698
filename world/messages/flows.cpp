#include "flows.hpp"

namespace sparkjit {

Flow* Flows::find(NameId name) {
  const auto found = std::ranges::find(flows_, name, &Flow::name);
  return found != flows_.end() ? &*found : nullptr;
}

bool Flows::switch_on_or_add(NameId name) {
  if (set(name, flow_field::on, 1)) return true;
  if (flows_.size() >= limits::flows) return false;
  flows_.emplace_back(name);
  return true;
}

bool Flows::set(NameId name, std::uint32_t field, float value) {
  Flow* const flow = find(name);
  if (flow == nullptr) return false;
  flow->set(field, value);
  if (field == flow_field::direction_y) flow->set(flow_field::upright, 0);
  return true;
}

bool Flows::move_along(NameId name, std::vector<std::array<float, 2>> path, float speed) {
  Flow* const flow = find(name);
  if (flow == nullptr) return false;
  flow->set(flow_field::x, path[0][0]);
  flow->set(flow_field::y, path[0][1]);
  flow->path = std::move(path);
  flow->speed = speed;
  return true;
}

bool Flows::advance(float seconds) {
  bool has_moved = false;
  for (Flow& flow : flows_) {
    if (flow.path.empty()) continue;
    float x = float_of(flow.fields[flow_field::x]), y = float_of(flow.fields[flow_field::y]);
    for (float reach = flow.speed * seconds; reach > 0 && !flow.path.empty();) {
      const auto [goal_x, goal_y] = flow.path.front();
      const float distance = std::sqrt((goal_x - x) * (goal_x - x) + (goal_y - y) * (goal_y - y));
      const bool arrives = distance <= reach;
      x = arrives ? goal_x : x + (goal_x - x) * (reach / distance);
      y = arrives ? goal_y : y + (goal_y - y) * (reach / distance);
      if (arrives) flow.path.erase(flow.path.begin());
      reach -= distance;
    }
    flow.set(flow_field::x, x);
    flow.set(flow_field::y, y);
    has_moved = true;
  }
  return has_moved;
}

}  // namespace sparkjit
