#include "mesh_stage.hpp"

#include <algorithm>
#include <cmath>

namespace sparkjit::drawing {
namespace {

/// What most graphics cards allow.
constexpr std::uint32_t longest_texture_side = 16384;

float dot_diameter(int index) { return std::exp2(1 + static_cast<float>(index) / 2); }

/// The further images are the dots, a glow and a white texel.
Stage with_shapes(Stage stage, const Meshing& meshing) {
  const auto add = [&](Image picture) {
    stage.looks.push_back({.shape = Shape::image,
                           .image = static_cast<std::uint32_t>(stage.images.size()),
                           .filter = Filter::nearest});
    stage.images.push_back(std::move(picture));
  };
  for (int index = 0; index < dot_pictures; ++index) {
    // With several texels to a pixel, filtering adds no softness of its own.
    const float side = dot_diameter(index) + 1;
    add(meshing.draw_shape(paint_dot, side / 2, std::clamp(3 * side, 32.0F, 200.0F)));
  }
  add(meshing.draw_shape(paint_glow, 0, 96));
  add({1, 1, {255, 255, 255, 255}});
  return stage;
}

/// A clear texel takes the colour of those round it, since filtering would otherwise mix in its black.
Image straighten(const Image& atlas) {
  Image straight = atlas;
  const auto width = static_cast<int>(atlas.width), height = static_cast<int>(atlas.height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      std::uint8_t* const texel = &straight.rgba[4 * (std::size_t{atlas.width} * y + x)];
      const int reach = texel[3] == 0 ? 1 : 0;
      std::array<unsigned, 4> sum{};
      for (int row = std::max(y - reach, 0); row <= std::min(y + reach, height - 1); ++row) {
        for (int column = std::max(x - reach, 0); column <= std::min(x + reach, width - 1); ++column) {
          for (int part = 0; part < 4; ++part)
            sum[part] += atlas.rgba[4 * (std::size_t{atlas.width} * row + column) + part];
        }
      }
      for (int part = 0; part < 3 && sum[3] > 0; ++part)
        texel[part] = std::min((sum[part] * 255 + sum[3] / 2) / sum[3], 255U);
    }
  }
  return straight;
}

}  // namespace

MeshStage::MeshStage(const Stage& stage, const Meshing& meshing)
    : baked(with_shapes(stage, meshing), {.atlas_side = longest_texture_side}, 1),
      straight_atlas(straighten(baked.atlas.pixels)) {
  const auto picture = [&](int index) -> Row {
    const auto [x, y, width, height] =
        baked.atlas.levels.at({static_cast<std::uint32_t>(stage.images.size() + index)})[0];
    return {x + 0.5F, y + 0.5F, width - 1, height - 1};
  };
  for (int index = 0; index < dot_pictures; ++index) {
    const Row dot = picture(index);
    shapes.dot_x[index] = dot[0];
    shapes.dot_y[index] = dot[1];
    shapes.dot_side[index] = dot[2];
    shapes.dot_growth[index] = 1 + 1 / dot_diameter(index);
  }
  shapes.glow = picture(dot_pictures);
  shapes.square = picture(dot_pictures + 1);
}

}  // namespace sparkjit::drawing
