#include "world_frame_view.hpp"

#include "heading.hpp"

namespace sparkjit {
namespace {

ColumnView view_of(const float* values) { return {values, 0, 4, true}; }

}  // namespace

void WorldFrameView::begin(SimulationState& state, std::uint32_t first_look) {
  effect_ = &state.effect;
  first_look_ = first_look;
  used_ = 0;
  any_turns_ = any_scales_ = any_tints_ = false;
  for (std::vector<float>& values : by_slot_) values.resize(state.instances.slots.size());
  state.instances.for_each_live([&](const Instance& instance) {
    const auto& [axis, shift] = instance.frame;
    const Color& color = instance.tint;
    const std::array<double, parts> values{
        axis[0],   axis[1],     shift[0],   shift[1],   instance.placed.angle, instance.placed.scale,
        color.red, color.green, color.blue, color.alpha};
    for (std::size_t part = 0; part < parts; ++part)
      by_slot_[part][instance.slot] = static_cast<float>(values[part]);
    any_turns_ = any_turns_ || instance.placed.angle != 0;
    any_scales_ = any_scales_ || instance.placed.scale != 1;
    any_tints_ = any_tints_ || color != Color{};
  });
}

float* WorldFrameView::copy(const ColumnView& column) {
  std::vector<float>& array = used_ < arrays_.size() ? arrays_[used_] : arrays_.emplace_back();
  ++used_;
  array.resize(lanes_);
  if (column.width == 0) {
    std::ranges::fill(array, static_cast<float>(column[0]));
  } else if (column.is_float) {
    std::memcpy(array.data(), column.array, lanes_ * sizeof(float));
  } else {
    for (std::uint32_t lane = 0; lane < lanes_; ++lane) array[lane] = to_float(column.bits(lane));
  }
  return array.data();
}

void WorldFrameView::transform(ColumnView& x, ColumnView& y, bool is_point) {
  const bool is_linear = any_turns_ || any_scales_;
  if (!is_linear && !is_point && x.is_float) return;
  float *const xs = copy(x), *const ys = copy(y);
  x = view_of(xs);
  y = view_of(ys);
  const float *const a = by_lane_[axis_x].data(), *const b = by_lane_[axis_y].data();
  for (std::uint32_t lane = 0; is_linear && lane < lanes_; ++lane) {
    const float old_x = xs[lane], old_y = ys[lane];
    xs[lane] = a[lane] * old_x - b[lane] * old_y;
    ys[lane] = b[lane] * old_x + a[lane] * old_y;
  }
  if (!is_point) return;
  std::transform(xs, xs + lanes_, by_lane_[shift_x].data(), xs, std::plus());
  std::transform(ys, ys + lanes_, by_lane_[shift_y].data(), ys, std::plus());
}

void WorldFrameView::multiply(ColumnView& column, std::size_t part) {
  float* const values = copy(column);
  std::transform(values, values + lanes_, by_lane_[part].data(), values, std::multiplies());
  column = view_of(values);
}

void WorldFrameView::transform(const SpriteRun& run, BlockView& block) {
  lanes_ = run.lanes;
  // A dead lane may be of a slot that a rewind has taken back.
  slots_.resize(lanes_);
  const ColumnView slots = run[column::instance];
  const Word last_slot = by_slot_[0].size() - 1;
  for (std::uint32_t lane = 0; lane < lanes_; ++lane) slots_[lane] = std::min(slots.bits(lane), last_slot);
  for (std::size_t part = 0; part < parts; ++part) {
    const bool is_used = part >= red     ? any_tints_
                         : part == angle ? any_turns_
                         : part == scale ? any_scales_
                                         : part >= shift_x || any_turns_ || any_scales_;
    if (!is_used) continue;
    by_lane_[part].resize(lanes_);
    std::ranges::transform(slots_, by_lane_[part].begin(),
                           [values = by_slot_[part].data()](Word slot) { return values[slot]; });
  }

  transform(block.xpos, block.ypos, true);
  transform(block.xvel, block.yvel, false);
  past_.assign(block.past.begin(), block.past.end());
  for (std::size_t n = 0; n < past_.size(); n += 2) transform(past_[n], past_[n + 1], true);
  block.past = past_;
  if (any_turns_) turn_pictures(run, block);
  if (any_scales_) multiply(block.scale, scale);
  if (any_tints_) tint(run, block);
  block.look.base += first_look_;
}

void WorldFrameView::turn_pictures(const SpriteRun& run, BlockView& block) {
  float* const angles = copy(block.angle);
  block.angle = view_of(angles);
  if (block.heading.empty())
    return void(std::transform(angles, angles + lanes_, by_lane_[angle].data(), angles, std::plus()));
  // One that faces its motion turns with its velocity instead, unless it has never moved.
  run.for_each_live([&](std::uint32_t lane) {
    const auto moves = [&](const ColumnView& x, const ColumnView& y) {
      return has_heading(static_cast<float>(x[lane]), static_cast<float>(y[lane]));
    };
    const bool is_turned = effect_->stage.looks[run[column::look].bits(lane)].faces_motion &&
                           (moves(block.xvel, block.yvel) || moves(block.heading[0], block.heading[1]));
    if (!is_turned) angles[lane] += by_lane_[angle][lane];
  });
  std::ranges::copy(block.heading, heading_.begin());
  transform(heading_[0], heading_[1], false);
  block.heading = heading_;
}

void WorldFrameView::tint(const SpriteRun& run, BlockView& block) {
  const ColumnView looks = run[column::look];
  for (std::size_t part = 0; part < tint_.size(); ++part) {
    const auto of_look = [&](std::uint32_t lane) {
      const Color& color = effect_->stage.looks[looks.bits(lane)].color;
      return std::array{color.red, color.green, color.blue, color.alpha}[part];
    };
    if (!block.tint.empty()) {
      tint_[part] = block.tint[part];
    } else if (looks.width == 0) {
      tint_[part] = {.base = bits_of(of_look(0)), .is_float = true};
    } else {
      float* const values = copy({});
      run.for_each_live([&](std::uint32_t lane) { values[lane] = of_look(lane); });
      tint_[part] = view_of(values);
    }
    multiply(tint_[part], red + part);
  }
  block.tint = tint_;
}

}  // namespace sparkjit
