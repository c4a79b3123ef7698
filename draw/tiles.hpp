#pragma once

#include <cstdint>
#include <span>

#include "table.hpp"

namespace sparkjit::drawing {

/// A thread fills one tile of the picture at a time, whose light stays in its first cache. That lies in
/// *patches* of four pixels across and as many down as make a vector: one vector of red, one of green, one of
/// blue and, if the background is not opaque, one of alpha.
inline constexpr int tile_width = 64, tile_height = 48, patch_width = 4;

struct Tile {
  float* light;
  int x, y;   ///< Of its first pixel.
  int parts;  ///< 3, or 4 with alpha.
};

/// How a picture is cut up.
struct Tiling {
  Tiling() = default;
  Tiling(std::array<std::uint32_t, 2> size, const Color& background)
      : columns((static_cast<int>(size[0]) + tile_width - 1) / tile_width),
        rows((static_cast<int>(size[1]) + tile_height - 1) / tile_height),
        parts(background.alpha < 1 ? 4 : 3) {}

  std::size_t count() const { return std::size_t{1} * columns * rows; }
  std::size_t floats_per_tile() const { return std::size_t{1} * tile_width * tile_height * parts; }
  Tile tile(std::uint32_t index, float* light) const {
    return {light, static_cast<int>(index % columns) * tile_width,
            static_cast<int>(index / columns) * tile_height, parts};
  }

  int columns = 0, rows = 0, parts = 3;
};

/// The rows of a *record*, which is one placed copy of a sprite. Its brush says how many of them it has.
namespace record {
inline constexpr int box = 0;      ///< Its centre, and its extent, which is negative where it is mirrored.
inline constexpr int color = 1;    ///< Premultiplied.
inline constexpr int axes = 2;     ///< Its x axis, and the tail of its streak.
inline constexpr int frame = 3;    ///< In the atlas.
inline constexpr int hull = 4;     ///< The centre and axis of what holds it and its streak.
inline constexpr int paint = 5;    ///< The hull's extent, its paint, and 1 for a map's tile.
inline constexpr int corners = 6;  ///< Two rows: of a map's tile, along its top and then its bottom.
}  // namespace record

/// What a run of records has in common.
struct Brush {
  static constexpr std::uint8_t upright_rows = record::color + 1, plain_rows = record::axes + 1,
                                general_rows = record::paint + 1, tile_rows = record::corners + 2;

  Blend blend = Blend::alpha;
  std::uint8_t rows = 0;
  std::uint8_t paint = 0;  ///< Of plain ones, which are shapes that add or cover, and are upright or small.
  bool has_streaks = false;
  bool operator==(const Brush&) const = default;
};

}  // namespace sparkjit::drawing
