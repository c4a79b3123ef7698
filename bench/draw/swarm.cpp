#include "swarm.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace sparkjit::bench {

Swarm::Swarm(std::size_t count, bool is_turned) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> unit(0, 1);
  for (std::size_t index = 0; index < count; ++index) {
    const float direction = unit(random) * 2 * std::numbers::pi_v<float>, pace = 1 + 9 * unit(random);
    xpos.push_back(unit(random) * width);
    ypos.push_back(unit(random) * height);
    past_x.push_back(xpos.back() - pace * std::cos(direction));
    past_y.push_back(ypos.back() - pace * std::sin(direction));
    if (is_turned) angles.push_back(direction);
  }
}

void Swarm::step() {
  std::ranges::swap_ranges(xpos, past_x);
  std::ranges::swap_ranges(ypos, past_y);
  // They creep too, so that no picture repeats one that the renderer still holds.
  for (float& place : xpos) place += 0.01F;
  for (float& place : ypos) place += 0.01F;
  version_ += xpos.size();
}

BlockSource Swarm::blocks() const {
  return [this](std::size_t, const std::function<void(const BlockView&)>& visitor) {
    for (std::size_t first = 0; first < xpos.size(); first += BlockView::max_lanes) {
      const auto column = [&](const std::vector<float>& values) {
        return values.empty() ? ColumnView{} : ColumnView{&values[first], 0, 4, true};
      };
      const std::array past{column(past_x), column(past_y)};
      const std::uint32_t lanes = std::min<std::size_t>(xpos.size() - first, BlockView::max_lanes);
      visitor({.lanes = lanes,
               .live_count = lanes,
               .version = version_ + first,
               .xpos = column(xpos),
               .ypos = column(ypos),
               .angle = column(angles),
               .scale = {.base = std::bit_cast<std::uint32_t>(1.0F), .is_float = true},
               .past = past});
    }
  };
}

}  // namespace sparkjit::bench
