#pragma once

#include "baked_stage.hpp"

namespace sparkjit::drawing {

/// What shaders/post.glsl depends on. As `Post` in shaders/whole.frag.
struct PostConstants {
  PostConstants() = default;
  PostConstants(const BakedStage& stage, std::array<std::uint32_t, 2> size);

  int width = 0, height = 0;
  int columns = 1, rows = 1, cell_side = 1;  ///< Of the bloom's grid.
  float exposure = 1, threshold = 0, strength = 0, radius_in_cells = 1;
  int tonemap = 0;
};

}  // namespace sparkjit::drawing
