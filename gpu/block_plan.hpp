#pragma once

#include "baked_stage.hpp"
#include "block_cache.hpp"

namespace sparkjit::gpu {

/// Selects a specialisation of the sprite shaders. As the constants in shaders/variant.glsl.
struct Variant {
  std::uint32_t features = 0, paints = 0, arrays = 0, copies = 1, past_steps = 0;
  auto operator<=>(const Variant&) const = default;
};

/// The least work that draws one block: which shaders, and which of its columns they read.
struct BlockPlan {
  BlockPlan(const BlockView& block, const BakedStage& stage, const Blur& blur, const View& view);

  Variant variant;
  BlockParts parts;

 private:
  void use(int column, const ColumnView& view);
  void plan_look(const BlockView& block, const LookNeeds& needs, const View& view);
  void plan_blur(const BlockView& block, const Blur& blur, const View& view);
};

}  // namespace sparkjit::gpu
