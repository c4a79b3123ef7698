#include "post_constants.hpp"

#include <algorithm>

#include "sparkjit/view.hpp"

namespace sparkjit::drawing {
namespace {

/// With fewer, the glow of a small light would visibly jump from cell to cell.
constexpr float least_cells_in_radius = 6;
/// A device may end a shader whose loops go round more than 65,535 times.
constexpr int longest_cell_side = 128;

}  // namespace

PostConstants::PostConstants(const BakedStage& stage, std::array<std::uint32_t, 2> size)
    : width(static_cast<int>(size[0])), height(static_cast<int>(size[1])) {
  const Post post = stage.post.value_or(Post{});
  exposure = post.exposure;
  tonemap = static_cast<int>(post.tonemap);
  if (!post.bloom) return;
  const float radius = std::clamp(post.bloom->radius * View::fit(stage.size, size), 0.5F, 16384.0F);
  cell_side = std::clamp(static_cast<int>(radius / least_cells_in_radius), 1, longest_cell_side);
  columns = (width + cell_side - 1) / cell_side;
  rows = (height + cell_side - 1) / cell_side;
  threshold = post.bloom->threshold;
  strength = post.bloom->strength;
  radius_in_cells = radius / static_cast<float>(cell_side);
}

}  // namespace sparkjit::drawing
