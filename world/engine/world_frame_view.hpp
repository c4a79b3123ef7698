#pragma once

#include <deque>

#include "simulation_state.hpp"

namespace sparkjit {

/// Shows the blocks of one of an effect's lists in the world's coordinates, with their instances' tints.
class WorldFrameView {
 public:
  /// Before the list's first block. The arrays that it gave before are used again.
  void begin(SimulationState& state, std::uint32_t first_look);
  /// The spans of `block` last until the next call.
  void transform(const SpriteRun& run, BlockView& block);

 private:
  /// By slot, and then by lane.
  enum Part : std::size_t { axis_x, axis_y, shift_x, shift_y, angle, scale, red, parts = red + 4 };

  /// A new array of the column's values.
  float* copy(const ColumnView& column);
  void transform(ColumnView& x, ColumnView& y, bool is_point);
  void multiply(ColumnView& column, std::size_t part);
  void turn_pictures(const SpriteRun& run, BlockView& block);
  void tint(const SpriteRun& run, BlockView& block);

  const Effect* effect_ = nullptr;
  std::uint32_t first_look_ = 0, lanes_ = 0;
  bool any_turns_ = false, any_scales_ = false, any_tints_ = false;
  std::array<std::vector<float>, parts> by_slot_, by_lane_;
  std::vector<Word> slots_;
  std::deque<std::vector<float>> arrays_;
  std::size_t used_ = 0;
  std::vector<ColumnView> past_;
  std::array<ColumnView, 4> tint_;
  std::array<ColumnView, 2> heading_;
};

}  // namespace sparkjit
