#pragma once

#include <mutex>

#include "box_tree.hpp"

namespace sparkjit {

/// Boxes that sweeps are tested against, through a uniform grid.
class CollisionGrid {
 public:
  /// `keys` is empty, or tells which sprite each box belongs to. Without a `broad_phase`, every sweep is
  /// tested against every box.
  CollisionGrid(std::vector<Obstacle> boxes, std::vector<Word> keys, bool broad_phase);

  /// Of the lanes of a collision call whose bits are set, those that come near any box.
  std::uint32_t near_lanes(std::uint32_t bits, const CallRow* rows) const;
  /// The earliest hit, or just any. Of those that overlap from the start, any is the earliest.
  std::optional<Hit> find(const Sweep& sweep, bool needs_earliest) const;
  /// The first by `depth_order` of the boxes that `box` overlaps, but for the one that `sweep` is.
  std::optional<Obstacle> find_deepest(const Obstacle& box, const Sweep& sweep) const;

  // For a few changes between waves. Boxes are numbered in the order in which they were given.
  void remove(std::uint32_t box) { boxes_[box] = {INFINITY, INFINITY, -INFINITY, -INFINITY}; }
  /// Gives its number, or nothing if a new grid would serve better.
  std::optional<std::uint32_t> add(const Obstacle& box, Word key);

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
  /// Keys of clones may repeat, but not also in the very same place.
  bool is_own_box(std::uint32_t index, const Sweep& sweep) const {
    return !keys_.empty() && keys_[index] == sweep.key && boxes_[index].left == sweep.box.left &&
           boxes_[index].top == sweep.box.top;
  }
  /// Calls `test` for the boxes near `bounds` until it says that the search is over. Returns false if there
  /// are too many, which the tree must then search.
  bool test_near(const Obstacle& bounds, const auto& test) const;
  void choose_cells();
  void fill_cells();
  void count_occupied_cells();
  const BoxTree& tree() const;

  std::vector<Obstacle> boxes_;
  std::vector<Word> keys_;
  std::uint32_t in_cells_;  // The boxes after these were added since.
  bool broad_phase_;
  Axis x_, y_;
  std::vector<std::uint32_t> cell_starts_, cell_boxes_;
  std::vector<std::uint32_t> large_boxes_;  // In no cell, since they would be in too many.
  /// For each corner of a cell, how many cells above it and to its left are not empty.
  std::vector<std::uint32_t> occupied_before_;
  mutable std::once_flag tree_built_;
  mutable std::optional<BoxTree> tree_;
};

}  // namespace sparkjit
