#pragma once

#include <cstring>

#include "sparkjit/stage.hpp"

namespace sparkjit::drawing {

/// An atlas in which each texel is followed by the one below it, so that one load gets all four that a filter
/// mixes.
struct TexelPairs {
  explicit TexelPairs(const Image& atlas)
      : width(static_cast<int>(atlas.width)),
        last(static_cast<int>(atlas.width * atlas.height - 1)),
        texels(2 * (last + std::size_t{2})) {
    for (std::size_t index = 0; index <= static_cast<std::size_t>(last); ++index) {
      std::memcpy(&texels[2 * index], &atlas.rgba[4 * index], 4);
      if (index >= atlas.width) texels[2 * (index - atlas.width) + 1] = texels[2 * index];
    }
  }

  int width, last;
  std::vector<std::int32_t> texels;
};

}  // namespace sparkjit::drawing
