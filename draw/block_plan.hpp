#pragma once

#include "baked_stage.hpp"
#include "sparkjit/block.hpp"
#include "sparkjit/view.hpp"

namespace sparkjit::drawing {

/// Selects a specialisation of placing and shading. As the constants in shaders/variant.glsl.
struct Variant {
  std::uint32_t features = 0, paints = 0, arrays = 0, copies = 1, past_steps = 0;
  auto operator<=>(const Variant&) const = default;

  bool has_images() const { return paints >= 1U << paint_smooth_image; }
  /// One shape with no streak.
  bool is_plain() const {
    return std::has_single_bit(paints) && !has_images() && (features & feature_shutter) == 0;
  }
};

/// The least work that draws one block: what its looks need, and which of its columns that reads.
struct BlockPlan {
  BlockPlan(const BlockView& block, std::uint32_t list_id, const BakedStage& stage, const View& view);

  /// Whether no sprite has a side longer than that, in units of the world.
  bool is_within(float side) const;

  Variant variant;
  std::uint32_t list, lanes;
  const std::uint64_t* live;
  std::uint64_t version;
  std::uint32_t column_count = 0;
  std::array<ColumnView, max_columns> columns{};  ///< Those that are not needed hold 0.

 private:
  void use(int column, const ColumnView& view);
  void plan_look(const BlockView& block, const LookNeeds& needs, const View& view);
  void plan_blur(const BlockView& block, const Blur& blur, const View& view);

  float longest_side_ = 0;
};

}  // namespace sparkjit::drawing
