#pragma once

#include "frame_plan.hpp"
#include "sparkjit/options.hpp"

namespace sparkjit::drawing {

/// A dot's soft edge is one pixel wide, so it has a picture for each of these diameters: 2 pixels, and each
/// further one larger by the square root of 2.
inline constexpr int dot_pictures = 13;

/// Where the atlas has pictures of the shapes. Each is a rectangle, from the centre of its first texel.
struct ShapePictures {
  alignas(64) std::array<float, most_lanes> dot_x, dot_y, dot_side;
  /// The extent of a dot's box, as a multiple of its radius.
  alignas(64) std::array<float, most_lanes> dot_growth;
  Row glow, square;
};

/// Quads that follow each other and have one filter.
struct QuadRun {
  Filter filter;
  std::size_t quads;
};

struct MeshJob {
  const FramePlan& frame;
  const FramePlan::Piece& piece;
  const ShapePictures& shapes;
  std::array<float, 2> per_texel;
  bool premultiplied, float_colors;
  bool bypasses_cache;  ///< For more vertices than would stay in it.
};

struct Meshing {
  static const Meshing& on(Isa isa);

  /// A white picture of a shape's box, whose extent in pixels is given.
  Image (*draw_shape)(int paint, float extent, std::uint32_t side);
  void (*count_quads)(const MeshJob& job, std::vector<QuadRun>& runs);
  /// `to` is aligned to 16 bytes.
  void (*write_quads)(const MeshJob& job, Row* to);
};

}  // namespace sparkjit::drawing
