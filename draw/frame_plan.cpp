#include "frame_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sparkjit/world.hpp"

namespace sparkjit::drawing {
namespace {

/// Far past white under any tone mapping, and a sum of any number of them is still finite.
constexpr float brightest_color = 65536;
constexpr std::uint32_t copies_per_piece = 8192;

void check_view(const View& view) {
  if (!std::isnormal(view.zoom)) throw Error(fmt::format("a view cannot have a zoom of {}", view.zoom));
  if (!std::isfinite(view.rotation))
    throw Error(fmt::format("a view cannot have a rotation of {}", view.rotation));
  if (std::isnan(view.lag) || view.lag < 0 || view.lag > 1)
    throw Error(fmt::format("a view's lag is from 0 to 1, not {}", view.lag));
}

}  // namespace

void check_size(std::array<std::uint32_t, 2> size, std::uint32_t longest_side) {
  if (std::ranges::min(size) == 0 || std::ranges::max(size) > longest_side) {
    throw Error(fmt::format("cannot draw a picture of {} by {}: this device allows sides of 1 to {} pixels",
                            size[0], size[1], longest_side));
  }
}

void check_depth(std::uint32_t depth) {
  if (depth != 8 && depth != 16) throw Error(fmt::format("a picture's depth is 8 or 16 bits, not {}", depth));
}

void FramePlan::make(const BakedStage& baked, const BlockSource& source, const View& view) {
  check_view(view);
  stage = &baked;
  for (std::size_t steps = 1; steps <= camera_moves.size(); ++steps) {
    const std::size_t known = std::min(steps, view.moves.size());
    const float further = static_cast<float>(steps) / static_cast<float>(known);
    camera_moves[steps - 1] =
        known == 0 ? std::array<float, 2>{}
                   : std::array{view.moves[known - 1][0] * further, view.moves[known - 1][1] * further};
  }

  lists.clear();
  const std::array axis{std::cos(view.rotation), -std::sin(view.rotation)};
  for (const auto& [style, followers_row] : baked.lists) {
    lists.push_back({{.picture_size = {static_cast<float>(view.size[0]), static_cast<float>(view.size[1])},
                      .camera_center = view.shown_center(),
                      .camera_axis = axis,
                      .zoom = view.zoom,
                      .lag = view.lag,
                      .coverage = style.blend == Blend::add ? 0.0F : 1.0F,
                      .shutter_steps = style.blur.shutter,
                      .brightest = baked.post && style.blend <= Blend::add ? brightest_color : 1,
                      .followers_row = followers_row},
                     style.blend});
  }

  blocks.clear();
  sprites = copies = 0;
  for (const std::uint32_t list : baked.draw_order) {
    source(list, [&](const BlockView& block) {
      const bool all_hidden = block.frame.width == 0 && block.frame[0] < 0;
      if (block.live_count == 0 || all_hidden) return;
      sprites += block.live_count;
      copies += std::uint64_t{block.lanes} * blocks.emplace_back(block, list, baked, view).variant.copies;
    });
  }
}

void FramePlan::cut_into_pieces() {
  pieces.clear();
  for (const BlockPlan& block : blocks) {
    const std::uint32_t lanes = std::bit_floor(copies_per_piece / block.variant.copies);
    for (std::uint32_t first = 0; first < block.lanes; first += lanes)
      pieces.push_back({&block, first, std::min(first + lanes, block.lanes)});
  }
}

BlockSource blocks_of(const World& world) {
  return [&world](std::size_t list, const auto& visitor) { world.visit_drawn(list, visitor); };
}

}  // namespace sparkjit::drawing
