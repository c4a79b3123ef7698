#include "block_plan.hpp"

#include <algorithm>

namespace sparkjit::gpu {
namespace {

bool is_shared(const ColumnView& column) { return column.width == 0; }

}  // namespace

BlockPlan::BlockPlan(const BlockView& block, const BakedStage& stage, const Blur& blur, const View& view) {
  parts.lanes = block.lanes;
  parts.version = block.version;
  use(column_xpos, block.xpos);
  use(column_ypos, block.ypos);
  if (block.live != nullptr) {
    parts.arrays[column_live] = std::as_bytes(std::span(block.live, (block.lanes + 63) / 64));
    variant.arrays |= 1U << column_live;
  }
  const LookNeeds& needs = is_shared(block.look) ? stage.looks.at(block.look.base) : stage.any_look;
  if (is_shared(block.look)) {
    std::copy_n(&stage.table[block.look.base * look_rows], look_rows, parts.header.shared_look.begin());
  }
  plan_look(block, needs, view);
  plan_blur(block, blur, view);
}

void BlockPlan::use(int column, const ColumnView& view) {
  parts.header.columns[column] = {view.base, 0, view.width, view.is_float ? 1U : 0U};
  parts.arrays[column] = {static_cast<const std::byte*>(view.array), std::size_t{parts.lanes} * view.width};
  parts.column_count = std::max<std::uint32_t>(parts.column_count, column + 1);
  // Positions are read as arrays even where they are not, which keeps the variants few.
  if (column <= column_ypos || (column < column_past && !is_shared(view))) variant.arrays |= 1U << column;
}

void BlockPlan::plan_look(const BlockView& block, const LookNeeds& needs, const View& view) {
  variant.features = needs.features;
  variant.paints = needs.paints;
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

}  // namespace sparkjit::gpu
