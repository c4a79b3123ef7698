#pragma once

#include "block_plan.hpp"

namespace sparkjit::drawing {

/// What placing a list's sprites depends on. As `List` in shaders/columns.glsl.
struct ListConstants {
  std::array<float, 2> picture_size, camera_center, camera_axis;
  float zoom, lag;
  float coverage;  ///< 1 to cover what lies beneath, 0 to add to it.
  float shutter_steps;
  float brightest;  ///< The most that a sprite's red, green or blue may be.
  std::int32_t followers_row;
};

/// All that one picture draws, from the back, for any way of drawing. It points into the blocks.
struct FramePlan {
  struct List {
    ListConstants constants;
    Blend blend;
  };
  /// Some lanes of a block, which one thread places.
  struct Piece {
    const BlockPlan* block;
    std::uint32_t first, end;

    std::size_t copies() const { return std::size_t{end - first} * block->variant.copies; }
  };

  /// Uses its memory again.
  void make(const BakedStage& baked, const BlockSource& source, const View& view);
  /// Fills in `pieces`.
  void cut_into_pieces();
  /// Whether placing its sprites takes longer than waking a thread.
  bool is_large() const { return copies > 4096; }

  const BakedStage* stage = nullptr;
  std::vector<List> lists;  ///< By id.
  std::vector<BlockPlan> blocks;
  std::vector<Piece> pieces;
  /// How far the camera has moved since one step ago, two steps ago, and so on.
  std::array<std::array<float, 2>, max_past_steps> camera_moves{};
  std::uint64_t sprites = 0, copies = 0;
};

inline constexpr std::array<std::uint8_t, 6> corners_of_quad{0, 1, 2, 2, 1, 3};

/// These throw `Error` for a picture that cannot be drawn.
void check_size(std::array<std::uint32_t, 2> size, std::uint32_t longest_side);
void check_depth(std::uint32_t depth);

/// The blocks of a world, which must outlive the result.
BlockSource blocks_of(const World& world);

}  // namespace sparkjit::drawing
