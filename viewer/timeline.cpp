#include "timeline.hpp"

#include <algorithm>
#include <cmath>

namespace sparkjit::gpu {

std::uint64_t StepClock::advance(double seconds, double rate) {
  ahead_ -= std::min(seconds, longest_gap) * rate;
  // The margin keeps rounding from making a step early when the moment falls just on one.
  const double due = std::max(std::ceil(-ahead_ - 1e-9), 0.0);
  ahead_ = std::max(ahead_ + due, 0.0);
  return static_cast<std::uint64_t>(due);
}

void Timeline::set(std::uint64_t step, const std::string& name, float new_value) {
  if (value(step, name) == new_value) return;
  for (auto& [other, values] : changes_) values.erase(values.upper_bound(step), values.end());
  changes_[name][step] = new_value;
  length_ = step;
}

std::optional<float> Timeline::value(std::uint64_t step, const std::string& name) const {
  const auto values = changes_.find(name);
  if (values == changes_.end()) return std::nullopt;
  const auto later = values->second.upper_bound(step);
  if (later == values->second.begin()) return std::nullopt;
  return std::prev(later)->second;
}

Timeline Timeline::restarted(std::uint64_t step) const {
  Timeline fresh;
  for (const auto& [name, values] : changes_) {
    if (const auto last = value(step, name)) fresh.set(0, name, *last);
  }
  return fresh;
}

void Timeline::step(World& world) {
  const std::uint64_t now = world.statistics().steps;
  for (const auto& [name, values] : changes_) {
    if (const auto change = values.find(now); change != values.end())
      world.set_parameter(name, change->second);
  }
  world.step();
  length_ = std::max(length_, now + 1);
}

}  // namespace sparkjit::gpu
