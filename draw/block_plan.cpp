#include "block_plan.hpp"

#include <algorithm>
#include <cmath>

namespace sparkjit::drawing {
namespace {

bool is_shared(const ColumnView& column) { return column.width == 0; }

LookNeeds needs_of_block(const BlockView& block, const BakedStage& stage) {
  if (is_shared(block.look)) return stage.looks.at(block.look.base);
  // A dead lane may hold any number.
  const auto last = static_cast<std::uint32_t>(stage.looks.size() - 1);
  const auto look_of = [&](std::uint32_t lane) { return std::min(block.look.bits(lane), last); };
  LookNeeds needs;
  if (last >= 64) {
    for (std::uint32_t lane = 0; lane < block.lanes; ++lane) {
      if (lane == 0 || look_of(lane) != look_of(lane - 1)) needs.add(stage.looks[look_of(lane)]);
    }
    return needs;
  }
  std::uint64_t held = 0;
  for (std::uint32_t lane = 0; lane < block.lanes; ++lane) held |= std::uint64_t{1} << look_of(lane);
  for (; held != 0; held &= held - 1) needs.add(stage.looks[std::countr_zero(held)]);
  return needs;
}

}  // namespace

BlockPlan::BlockPlan(const BlockView& block, std::uint32_t list_id, const BakedStage& stage, const View& view)
    : list(list_id), lanes(block.lanes), live(block.live), version(block.version) {
  use(column_xpos, block.xpos);
  use(column_ypos, block.ypos);
  if (live != nullptr) variant.arrays |= 1U << column_live;
  plan_look(block, needs_of_block(block, stage), view);
  plan_blur(block, stage.lists[list].style.blur, view);
}

bool BlockPlan::is_within(float side) const {
  const ColumnView& scale = columns[column_scale];
  const float most = side / longest_side_;
  if (is_shared(scale)) return std::abs(scale[0]) <= most;
  const std::span values(static_cast<const float*>(scale.array), lanes);
  const auto is_large = [most](float value) { return std::abs(value) > most; };
  if (std::ranges::count_if(values, is_large) == 0) return true;
  const BlockView block{.live = live};
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    if (block.is_live(lane) && is_large(values[lane])) return false;
  }
  return true;
}

void BlockPlan::use(int column, const ColumnView& view) {
  columns[column] = view;
  column_count = std::max<std::uint32_t>(column_count, column + 1);
  // Positions are read as arrays even where they are not, which keeps the variants few.
  if (column <= column_ypos || (column < column_past && !is_shared(view))) variant.arrays |= 1U << column;
}

void BlockPlan::plan_look(const BlockView& block, const LookNeeds& needs, const View& view) {
  variant.features = needs.features;
  variant.paints = needs.paints;
  longest_side_ = needs.longest_side;
  use(column_frame, block.frame);
  use(column_look, block.look);
  use(column_angle, block.angle);
  use(column_scale, block.scale);
  if (needs.reads_tick) use(column_tick, block.tick);
  if (!is_shared(block.angle) || block.angle[0] != 0 || view.rotation != 0)
    variant.features |= feature_turned;
  if ((needs.features & feature_faces_motion) != 0) {
    use(column_xvel, block.xvel);
    use(column_yvel, block.yvel);
    for (std::size_t axis = 0; axis < 2; ++axis)
      use(column_heading + axis, block.heading.empty() ? ColumnView{} : block.heading[axis]);
  }
  if (block.tint.empty()) return;
  variant.features |= feature_tint;
  for (int part = 0; part < 4; ++part) use(column_tint + part, block.tint[part]);
}

void BlockPlan::plan_blur(const BlockView& block, const Blur& blur, const View& view) {
  const bool blurred = view.blur && blur.history > 0 && !block.past.empty();
  const std::uint32_t wanted = blurred ? std::min(blur.history, Blur::max_history) : view.lag > 0 ? 1 : 0;
  variant.past_steps = std::min<std::uint32_t>(wanted, block.past.size() / 2);
  for (std::uint32_t index = 0; index < 2 * variant.past_steps; ++index)
    use(column_past + index, block.past[index]);
  if (!blurred) return;
  if (blur.shutter > 0) {
    variant.features |= feature_shutter;
  } else {
    variant.copies += blur.followers.size();
  }
}

}  // namespace sparkjit::drawing
