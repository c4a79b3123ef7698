#include "sparkjit/view.hpp"

#include <algorithm>
#include <cmath>

#include "sparkjit/world.hpp"

namespace sparkjit {

float View::fit(std::array<std::uint32_t, 2> stage, std::array<std::uint32_t, 2> picture) {
  return std::min(static_cast<float>(picture[0]) / static_cast<float>(stage[0]),
                  static_cast<float>(picture[1]) / static_cast<float>(stage[1]));
}

View View::of(const Stage& stage, std::array<std::uint32_t, 2> size) {
  if (size == std::array<std::uint32_t, 2>{}) size = stage.size;
  const auto width = static_cast<float>(stage.size[0]), height = static_cast<float>(stage.size[1]);
  return {.size = size,
          .center = stage.camera.center.value_or(std::array{width / 2, height / 2}),
          .zoom = stage.camera.zoom * fit(stage.size, size),
          .rotation = stage.camera.rotation};
}

View View::of(const World& world, std::array<std::uint32_t, 2> size) {
  const Stage& stage = world.scene().stage();
  View view = of(stage, size);
  if (stage.camera.follow.empty()) return view;
  for (const auto& [name, state] : world.named_sprites()) {
    if (name != stage.camera.follow) continue;
    view.center = {static_cast<float>(state.xpos), static_cast<float>(state.ypos)};
    for (const auto [x, y] : world.past_positions(world.sprite(name)))
      view.moves.push_back({view.center[0] - static_cast<float>(x), view.center[1] - static_cast<float>(y)});
  }
  return view;
}

std::array<float, 2> View::shown_center() const {
  return moves.empty() ? center : std::array{center[0] - moves[0][0] * lag, center[1] - moves[0][1] * lag};
}

std::array<float, 2> View::to_world(std::array<float, 2> pixel) const {
  const float x = (pixel[0] - static_cast<float>(size[0]) / 2) / zoom;
  const float y = (pixel[1] - static_cast<float>(size[1]) / 2) / zoom;
  const float cosine = std::cos(rotation), sine = std::sin(rotation);
  const auto [middle_x, middle_y] = shown_center();
  return {middle_x + x * cosine - y * sine, middle_y + x * sine + y * cosine};
}

}  // namespace sparkjit
