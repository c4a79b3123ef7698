#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sparkjit {

/// sRGB with straight alpha, each part from 0 to 1.
struct Color {
  float red = 1, green = 1, blue = 1, alpha = 1;
  auto operator<=>(const Color&) const = default;
};

/// Rows from the top, with straight alpha.
struct Image {
  std::uint32_t width = 0, height = 0;
  std::vector<std::uint8_t> rgba;
  /// Bits for each of a pixel's four parts. With 16, each is two bytes in the machine's order. A stage's
  /// have 8.
  std::uint32_t depth = 8;
};

enum class Shape { dot, square, glow, image };

enum class Filter { smooth, nearest };

/// A ramp's value at one tick. Between stops it changes evenly; outside them the nearest one holds.
template <typename Value>
struct Stop {
  std::int32_t tick = 0;
  Value value{};
  auto operator<=>(const Stop&) const = default;
};

/// Factors that change with a sprite's `tick`. Stops are in rising order, and a ramp with none is 1.
struct Ramps {
  std::vector<Stop<Color>> color;
  std::vector<Stop<float>> opacity, size;
  auto operator<=>(const Ramps&) const = default;

  bool empty() const { return color.empty() && opacity.empty() && size.empty(); }
};

/// How a sprite is drawn. Clones share their prototype's look.
struct Look {
  Shape shape = Shape::dot;
  std::uint32_t image = 0;  ///< Index into `Stage::images`, for `Shape::image`.
  std::int32_t frames = 0;  ///< Pictures in the sheet; 0 when `frame` is never reduced.
  std::array<float, 2> size{8, 8};
  std::array<float, 2> origin{0.5F, 0.5F};
  Color color;
  std::int32_t columns = 0;  ///< Pictures in one row of the sheet; 0 when all are in one row.
  Filter filter = Filter::smooth;
  float rotation = 0;           ///< Radians, clockwise, added to the sprite's `angle`.
  float rotation_per_tick = 0;  ///< Added to that for each tick.
  bool faces_motion = false;    ///< Adds the direction of the sprite's velocity too.
  Ramps ramps;
  auto operator<=>(const Look&) const = default;

  /// The columns and rows of the sheet.
  std::array<std::uint32_t, 2> grid() const {
    const std::uint32_t count = frames > 0 ? frames : 1;
    const std::uint32_t across = columns > 0 ? columns : count;
    return {across, (count + across - 1) / across};
  }
};

/// Where a map's tiles stand. Sprites of its look that rest there are drawn to meet without a seam.
struct TileGrid {
  std::uint32_t look = 0;
  std::array<float, 2> corner{}, tile{};
};

enum class Blend { alpha, add, multiply, screen };

/// A copy of the sprite, `offset` times its speed ahead of it.
struct Follower {
  float offset = 0, opacity = 1;
};

struct Blur {
  static constexpr std::uint32_t max_followers = 32, max_history = 16;

  std::vector<Follower> followers;
  std::uint32_t history = 0;  ///< Past positions that this blur reads; 0 for no blur.
  float shutter = 0;          ///< Above 0: a streak that many steps long, in place of followers.

  /// `count` followers spread evenly to both sides. Four make the classic blur.
  static std::vector<Follower> even_followers(std::uint32_t count) {
    std::vector<Follower> result;
    const std::uint32_t per_side = (count + 1) / 2;
    const float thinning = count > 4 ? 4.0F / static_cast<float>(count) : 1;
    for (std::uint32_t index = 0; index < count; ++index) {
      const std::uint32_t rank = index / 2 + 1;
      const float reach = static_cast<float>(rank) / static_cast<float>(per_side);
      result.push_back({(index % 2 == 0 ? -0.4F : 0.4F) * reach, (0.8F - 0.6F * reach) * thinning});
    }
    return result;
  }
};

struct ListStyle {
  std::string name;
  Blend blend = Blend::alpha;
  Blur blur;
};

struct Camera {
  /// The place shown in the middle of the picture. By default, half of `Stage::size`.
  std::optional<std::array<float, 2>> center;
  float zoom = 1;
  float rotation = 0;  ///< Radians. The camera turns clockwise, so the world turns the other way.
  std::string follow;  ///< A named sprite, whose place is the centre while it lives.
};

enum class Tonemap { none, reinhard, aces };

/// Light over the threshold spreads to its surroundings.
struct Bloom {
  float radius = 24;  ///< In pixels of `Stage::size`.
  float strength = 0.4F, threshold = 1;
};

/// How summed light becomes a picture.
struct Post {
  float exposure = 1;
  Tonemap tonemap = Tonemap::none;
  std::optional<Bloom> bloom;
};

/// All that a renderer needs to know of a scene, apart from the sprites.
struct Stage {
  std::array<std::uint32_t, 2> size{800, 600};
  Color background{0, 0, 0, 1};
  double rate = 60;              ///< Steps a second.
  std::vector<ListStyle> lists;  ///< A list's id is its index here. Those of effects follow the scene's.
  std::vector<Look> looks;
  std::vector<Image> images;
  Camera camera;
  std::vector<TileGrid> grids;
  std::vector<std::uint32_t>
      draw_order;            ///< Of `lists`, from the back. If empty, they are drawn in their own.
  std::optional<Post> post;  ///< Without it, no colour passes 1.
};

}  // namespace sparkjit
