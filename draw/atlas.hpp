#pragma once

#include <compare>
#include <map>

#include "sparkjit/stage.hpp"
#include "table.hpp"

namespace sparkjit::drawing {

/// An image, and how it is cut into frames.
struct Sheet {
  std::uint32_t image = 0;
  std::array<std::uint32_t, 2> grid{1, 1};
  auto operator<=>(const Sheet&) const = default;

  static Sheet of(const Look& look) { return {look.image, look.grid()}; }
};

/// Every image of a stage in one texture, so that one draw can use them all.
struct Atlas {
  /// Throws `Error` if the images do not fit in a square of `max_side`.
  Atlas(const Stage& stage, std::uint32_t max_side, int gutter_texels);

  /// Texels round each frame that repeat its edge, for a sampler that does not know where frames end.
  int gutter;

  Image pixels;  ///< Premultiplied.
  /// For each level of detail, halving from the full size: the first frame's corner and size.
  std::map<Sheet, std::vector<Row>> levels;
};

}  // namespace sparkjit::drawing
