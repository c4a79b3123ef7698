// The patches of a tile, as vectors: see tiles.hpp.

#if defined(SPARKJIT_PATCHES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPARKJIT_PATCHES_INL
#undef SPARKJIT_PATCHES_INL
#else
#define SPARKJIT_PATCHES_INL
#endif

#include "lanes-inl.hpp"
#include "tiles.hpp"

HWY_BEFORE_NAMESPACE();
namespace sparkjit::drawing::HWY_NAMESPACE {
namespace {

constexpr int patch_height = lane_count / patch_width;
constexpr int patch_columns = tile_width / patch_width, patch_rows = tile_height / patch_height;

HWY_INLINE float* patch_at(const Tile& tile, int column, int row) {
  return tile.light + (row * patch_columns + column) * tile.parts * lane_count;
}

/// The centres of the pixels of a tile's first patch.
HWY_INLINE vec2 first_pixels(const Tile& tile) {
  return vec2(Float((lane_numbers() & 3) + tile.x), Float((lane_numbers() >> 2) + tile.y)) + vec2(0.5);
}

HWY_INLINE vec4 load_patch(const float* patch, bool has_alpha) {
  return {load(patch), load(patch + lane_count), load(patch + 2 * lane_count),
          has_alpha ? load(patch + 3 * lane_count) : Float(1)};
}

HWY_INLINE void store_patch(float* patch, bool has_alpha, vec4 light) {
  store(patch, light.x);
  store(patch + lane_count, light.y);
  store(patch + 2 * lane_count, light.z);
  if (has_alpha) store(patch + 3 * lane_count, light.w);
}

/// `share` is how much of `color` falls on each pixel. On a device, gpu/pipeline.cpp has it done.
HWY_INLINE void blend_patch(float* patch, bool has_alpha, Blend blend, vec4 color, vec4 share) {
  if (blend == Blend::add) return store_patch(patch, false, fma(color, share, load_patch(patch, false)));
  vec4 under = load_patch(patch, has_alpha);
  const vec4 over = color * share;
  vec4 kept(fma(-color.w, share.w, 1));
  if (blend == Blend::multiply) return store_patch(patch, has_alpha, under * (over + kept));
  if (blend == Blend::screen) {
    under = pick(over.w > 0, min(under, vec4(1)), under);
    kept = vec4(1) - over;
  }
  store_patch(patch, has_alpha, fma(under, kept, over));
}

}  // namespace
}  // namespace sparkjit::drawing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
