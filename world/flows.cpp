#include "flows.hpp"

namespace sparkjit {

void Flows::replace(std::vector<Flow> flows) {
  flows_ = std::move(flows);
  outside_.tables[world_table::flows].assign(flows_.size() * flow_field::count + 1, 0);
  outside_.tables[world_table::clock].resize(clock_field::count + 1);
  outside_.tables[world_table::clock][clock_field::flows] = flows_.size();
  for (const Flow& flow : flows_) show(flow);
}

Flow* Flows::find(NameId name) {
  const auto found = std::ranges::find(flows_, name, &Flow::name);
  return found != flows_.end() ? &*found : nullptr;
}

void Flows::show(const Flow& flow) {
  std::ranges::copy(flow.fields,
                    &outside_.tables[world_table::flows][(&flow - flows_.data()) * flow_field::count]);
}

bool Flows::switch_on_or_add(NameId name) {
  if (set(name, flow_field::on, 1)) return true;
  if (flows_.size() >= limits::flows) return false;
  flows_.emplace_back(name);
  replace(std::move(flows_));
  return true;
}

bool Flows::set(NameId name, std::uint32_t field, float value) {
  Flow* const flow = find(name);
  if (flow == nullptr) return false;
  flow->set(field, value);
  show(*flow);
  return true;
}

bool Flows::move_along(NameId name, std::vector<std::array<float, 2>> path, float speed) {
  Flow* const flow = find(name);
  if (flow == nullptr) return false;
  flow->set(flow_field::x, path[0][0]);
  flow->set(flow_field::y, path[0][1]);
  flow->path = std::move(path);
  flow->speed = speed;
  show(*flow);
  return true;
}

void Flows::advance(float seconds) {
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
    show(flow);
  }
}

}  // namespace sparkjit
