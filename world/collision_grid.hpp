#pragma once

#include "scene_data.hpp"

namespace sparkjit {

/// A box that moves in a straight line for one step.
struct Sweep {
  Obstacle box;
  float move_x = 0, move_y = 0;
  Word key = 0;
};

struct Hit {
  double time = 0;  // Of first contact, as a part of the step; below 0 if they overlapped already.
  float normal_x = 0, normal_y = 0;

  auto operator<=>(const Hit&) const = default;
};

/// The definition of a hit: at some moment of the step the boxes overlap by more than an edge.
std::optional<Hit> find_hit(const Sweep& sweep, const Obstacle& obstacle);

/// Boxes that sweeps are tested against, through a uniform grid.
class CollisionGrid {
 public:
  /// `keys` is empty, or tells which sprite each box belongs to. Without a `broad_phase`, every sweep is
  /// tested against every box.
  CollisionGrid(std::vector<Obstacle> boxes, std::vector<Word> keys, bool broad_phase);

  /// Of the lanes of a collision call whose bits are set, those that come near any box.
  std::uint32_t near_lanes(std::uint32_t bits, const CallRow* rows) const;
  /// The earliest hit, or just any.
  std::optional<Hit> find(const Sweep& sweep, bool needs_earliest) const;

 private:
  struct Axis {
    float origin = 0, scale = 0;
    std::int32_t cells = 1;

    /// Never falls as `place` rises, so overlapping boxes share a cell. The outer cells reach to infinity.
    std::int32_t cell(float place) const {
      const float scaled = (place - origin) * scale, above = scaled > 0 ? scaled : 0,
                  last = static_cast<float>(cells - 1);
      return static_cast<std::int32_t>(above < last ? above : last);
    }
  };

  struct Cells {
    std::int32_t left, top, right, bottom;  // All included.

    std::uint64_t count() const { return std::uint64_t(right - left + 1) * (bottom - top + 1); }
  };

  Cells cells_of(const Obstacle& box) const {
    return {x_.cell(box.left), y_.cell(box.top), x_.cell(box.right), y_.cell(box.bottom)};
  }
  void choose_cells();
  void fill_cells();
  void count_occupied_cells();

  std::vector<Obstacle> boxes_;
  std::vector<Word> keys_;
  Axis x_, y_;
  std::vector<std::uint32_t> cell_starts_, cell_boxes_;
  std::vector<std::uint32_t> large_boxes_;  // In no cell, since they would be in too many.
  /// For each corner of a cell, how many cells above it and to its left are not empty.
  std::vector<std::uint32_t> occupied_before_;
};

}  // namespace sparkjit
