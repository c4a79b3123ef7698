#include "history.hpp"

#include <algorithm>

namespace sparkjit::gpu {
namespace {

constexpr std::uint64_t most_checkpoints = 128, most_sprites = 8'000'000;

}  // namespace

void History::note(const World& world) {
  const Statistics now = world.statistics();
  if (now.steps % spacing_ != 0 || checkpoints_.contains(now.steps)) return;
  const std::uint64_t room = std::min(most_checkpoints, most_sprites / (now.live + 1));
  while (checkpoints_.size() >= room && checkpoints_.size() > 1) {
    spacing_ *= 2;
    std::erase_if(checkpoints_, [&](const auto& entry) { return entry.first % spacing_ != 0; });
  }
  if (checkpoints_.size() < room && now.steps % spacing_ == 0) world.checkpoint(checkpoints_[now.steps]);
}

bool History::approach(World& world, std::uint64_t step) const {
  const std::uint64_t now = world.statistics().steps;
  const auto after = checkpoints_.upper_bound(step);
  if (after == checkpoints_.begin()) return now <= step;
  if (const auto& [nearest, checkpoint] = *std::prev(after); now > step || nearest > now)
    world.rewind(checkpoint);
  return true;
}

}  // namespace sparkjit::gpu
