#pragma once

#include <vector>

#include "post_constants.hpp"
#include "sparkjit/rasteriser.hpp"
#include "tiles.hpp"

namespace sparkjit::drawing {

/// A value for each cell of the bloom's grid: a row of red, one of green and one of blue, and so on down.
/// Rows have zeros to each side, as far as the blur reaches.
class BloomGrid {
 public:
  void resize(const PostConstants& post) {
    margin_ = static_cast<int>(post.radius_in_cells);
    stride_ = post.columns + 2 * margin_ + most_lanes;
    values_.assign(std::size_t{3} * stride_ * post.rows, 0);
  }

  int stride() const { return stride_; }
  float* red(int row) { return &values_[std::size_t{3} * stride_ * row + margin_]; }
  const float* red(int row) const { return &values_[std::size_t{3} * stride_ * row + margin_]; }

 private:
  int margin_ = 0, stride_ = 0;
  std::vector<float> values_;
};

/// Turns light into pixels. With bloom, each of the first three is called for all rows of the grid in turn.
struct Developing {
  static const Developing& on(Isa isa);

  void (*find_bright_part)(const PostConstants& post, const Tiling& tiling, const float* light, int row,
                           BloomGrid& to);
  void (*blur_across)(const PostConstants& post, const BloomGrid& from, int row, BloomGrid& to);
  void (*blur_down)(const PostConstants& post, const BloomGrid& from, int row, BloomGrid& to);
  void (*write_tile)(const PostConstants& post, const Tile& tile, const BloomGrid& bloom,
                     const Pixels& pixels);
};

}  // namespace sparkjit::drawing
