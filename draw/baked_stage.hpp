#pragma once

#include "atlas.hpp"

namespace sparkjit {
class World;
}

namespace sparkjit::drawing {

/// What drawing one look, or any of several, asks of placing and shading.
struct LookNeeds {
  std::uint32_t features = 0;
  std::uint32_t paints = 0;
  bool reads_tick = false;
  float longest_side = 0;  ///< At the peak of its ramp.

  void add(const LookNeeds& other);
};

struct BakedList {
  ListStyle style;
  std::int32_t followers_row = 0;  ///< The leader, then each follower: steps ahead, and opacity.
};

/// What a way of drawing can hold.
struct StageLimits {
  std::uint32_t atlas_side = 32768;
  std::uint32_t table_rows = UINT32_MAX;
};

/// A stage in the form that placing and shading read. Any thread may make one.
struct BakedStage {
  /// Throws `Error` if the stage does not fit.
  explicit BakedStage(const Stage& stage, StageLimits limits = {}, int atlas_gutter = 0);

  /// Whether the host has since loaded an effect into the world.
  bool is_behind(const World& world) const;

  Atlas atlas;
  std::vector<Row>
      table;  ///< The looks first, then the ramps, sheets, grids and followers that they point to.
  std::vector<LookNeeds> looks;
  std::vector<BakedList> lists;
  std::vector<std::uint32_t> draw_order;
  Color background;
  std::array<std::uint32_t, 2> size;
  std::optional<Post> post;
};

}  // namespace sparkjit::drawing
