#pragma once

#include "atlas.hpp"
#include "device.hpp"

namespace sparkjit::gpu {

/// What drawing one look, or any of several, asks of the shaders.
struct LookNeeds {
  std::uint32_t features = 0;
  std::uint32_t paints = 0;
  bool reads_tick = false;

  void add(const LookNeeds& other);
};

struct BakedList {
  ListStyle style;
  std::int32_t followers_row = 0;  ///< The leader, then each follower: steps ahead, and opacity.
};

/// A stage in the form that the shaders read. Making one calls no Vulkan function, so any thread may.
struct BakedStage {
  /// Throws `Error` if the stage does not fit the device.
  BakedStage(const Stage& stage, const Gpu& gpu);

  Atlas atlas;
  std::vector<Row>
      table;  ///< The looks first, then the ramps, sheets, grids and followers that they point to.
  std::vector<LookNeeds> looks;
  LookNeeds any_look;
  std::vector<BakedList> lists;
  std::vector<std::uint32_t> draw_order;
  Color background;
};

}  // namespace sparkjit::gpu
