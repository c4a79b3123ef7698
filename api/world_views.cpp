#include "property_columns.hpp"
#include "world_access.hpp"

// How the host reads a list.
namespace sparkjit {
SpriteState SpriteState::from(const BlockView& block, std::size_t lane) {
  return {block.xpos[lane],
          block.ypos[lane],
          block.xvel[lane],
          block.yvel[lane],
          static_cast<std::int32_t>(block.frame.bits(lane)),
          static_cast<std::int32_t>(block.tick.bits(lane)),
          block.xpos.is_float};
}

void World::visit(std::size_t list, const std::function<void(const BlockView&)>& visitor) const {
  engine_->views().visit(list, false,
                         [&](const BlockView& block, const SpriteRun& /*run*/) { visitor(block); });
}

void World::visit_drawn(std::size_t list, const std::function<void(const BlockView&)>& visitor) const {
  engine_->views().visit(list, true,
                         [&](const BlockView& block, const SpriteRun& /*run*/) { visitor(block); });
}

std::size_t World::read(std::size_t list, std::string_view property, std::span<float> values) const {
  return read_column(*engine_, list, property, values);
}
std::size_t World::read(std::size_t list, std::string_view property, std::span<double> values) const {
  return read_column(*engine_, list, property, values);
}
void World::write(std::size_t list, std::string_view property, std::span<const float> values) {
  write_column(changing(*engine_), list, property, values);
}
void World::write(std::size_t list, std::string_view property, std::span<const double> values) {
  write_column(changing(*engine_), list, property, values);
}

std::vector<SpriteState> World::sprites(std::size_t list) const {
  std::vector<SpriteState> states;
  states.reserve(count(list));
  visit(list, [&](const BlockView& block) {
    for (std::uint32_t lane = 0; lane < block.lanes; ++lane) {
      if (block.is_live(lane)) states.push_back(SpriteState::from(block, lane));
    }
  });
  return states;
}

}  // namespace sparkjit
