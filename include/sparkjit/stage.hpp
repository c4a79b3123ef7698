#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace sparkjit {

/// sRGB with straight alpha, each part from 0 to 1.
struct Color {
  float red = 1, green = 1, blue = 1, alpha = 1;
  auto operator<=>(const Color&) const = default;
};

/// Rows from the top, four bytes a pixel, with straight alpha.
struct Image {
  std::uint32_t width = 0, height = 0;
  std::vector<std::uint8_t> rgba;
};

enum class Shape { dot, square, image };

/// How a sprite is drawn. Clones share their prototype's look.
struct Look {
  Shape shape = Shape::dot;
  std::uint32_t image = 0;  ///< Index into `Stage::images`, for `Shape::image`.
  std::int32_t frames = 0;  ///< Pictures in the sheet; 0 when `frame` is never reduced.
  std::array<float, 2> size{8, 8};
  std::array<float, 2> origin{0.5F, 0.5F};
  Color color;
  auto operator<=>(const Look&) const = default;
};

enum class Blend { alpha, add };

/// A copy of the sprite, `offset` times its speed ahead of it.
struct Follower {
  float offset = 0, opacity = 1;
};

struct Blur {
  std::vector<Follower> followers;
  std::uint32_t history = 0;  ///< Past positions that this blur reads; 0 for no blur.
};

struct ListStyle {
  std::string name;
  Blend blend = Blend::alpha;
  Blur blur;
};

/// All that a renderer needs to know of a scene, apart from the sprites.
struct Stage {
  std::array<std::uint32_t, 2> size{800, 600};
  Color background{0, 0, 0, 1};
  double rate = 60;              ///< Steps a second.
  std::vector<ListStyle> lists;  ///< In draw order. A list's id is its index here.
  std::vector<Look> looks;
  std::vector<Image> images;
};

}  // namespace sparkjit
