#include "developing.hpp"

#include <cstring>

#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "developing.cpp"
#include <hwy/foreach_target.h>

// Highway's headers must follow that one.
#include "patches-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sparkjit::drawing::HWY_NAMESPACE {
namespace {

HWY_INLINE vec4 gather_colors(const float* red, int to_green, Int indices) {
  return {gather(red, indices), gather(red + to_green, indices), gather(red + 2 * to_green, indices), 0};
}

/// shaders/post.glsl on the processor. A plain `x` is that of the first of a row of lanes.
struct Developer : PostConstants {
  const BloomGrid* grid = nullptr;
  const float* picture_light = nullptr;
  Tiling tiling;

  HWY_INLINE vec4 light_at(Int x, int y) const {
    static_assert(tile_width == 1 << 6);
    const Tile first = tiling.tile(
        0, const_cast<float*>(picture_light) + y / tile_height * tiling.columns * tiling.floats_per_tile());
    const Int patch = (x >> 6) * (patch_columns * patch_rows) + ((x & 63) >> 2);
    return gather_colors(patch_at(first, 0, y % tile_height / patch_height) + y % patch_height * patch_width,
                         lane_count, patch * (tiling.parts * lane_count) + (x & 3));
  }

  HWY_INLINE vec4 unblurred_at(int x, int y) const {
    if (y < 0 || y >= rows) return vec4(0);
    const float* const red = grid->red(y) + x;
    return {load(red), load(red + grid->stride()), load(red + 2 * grid->stride()), 0};
  }

  HWY_INLINE vec4 bloom_at(Int x, Int y) const {
    return gather_colors(grid->red(0), grid->stride(), y * (3 * grid->stride()) + x);
  }

#include "post.glsl"
};

HWY_INLINE void store_cells(BloomGrid& grid, int x, int y, int columns, vec4 cells) {
  cells = pick(Int(columns) > lane_numbers() + x, cells, vec4(0));
  store(grid.red(y) + x, cells.x);
  store(grid.red(y) + x + grid.stride(), cells.y);
  store(grid.red(y) + x + 2 * grid.stride(), cells.z);
}

HWY_FLATTEN void find_bright_part(const PostConstants& post, const Tiling& tiling, const float* light,
                                  int row, BloomGrid& to) {
  Developer developer{post, nullptr, light, tiling};
  for (int x = 0; x < post.columns; x += lane_count)
    store_cells(to, x, row, post.columns, developer.bright_part(lane_numbers() + x, row));
}

template <int Across, int Down>
HWY_FLATTEN void blur_row(const PostConstants& post, const BloomGrid& from, int row, BloomGrid& to) {
  Developer developer{post, &from};
  for (int x = 0; x < post.columns; x += lane_count)
    store_cells(to, x, row, post.columns, developer.blur_cells(x, row, Across, Down));
}

/// Each lane's pixel in turn.
template <int Depth>
HWY_INLINE void pack_pixels(vec4 color, std::int32_t* to) {
  if (Depth == 8) return store(to, pack_bytes(color));
  const vec4 levels = fma(color, vec4(65535), vec4(0.5));
  hn::StoreInterleaved2((Int(levels.x) | Int(levels.y) << 16).v, (Int(levels.z) | Int(levels.w) << 16).v,
                        ints, to);
}

template <int Depth>
HWY_FLATTEN void write_pixels(const PostConstants& post, Tile tile, const BloomGrid& bloom,
                              const Pixels& pixels) {
  constexpr int words = Depth / 8;  // For a pixel.
  Developer developer{post, &bloom};
  const int width = std::min(post.width - tile.x, tile_width),
            height = std::min(post.height - tile.y, tile_height);
  const vec2 first = first_pixels(tile);
  for (int row = 0; row * patch_height < height; ++row) {
    std::array<std::array<std::int32_t, tile_width * words>, patch_height> lines;
    for (int column = 0; column * patch_width < width; ++column) {
      vec4 color = developer.develop(load_patch(patch_at(tile, column, row), tile.parts == 4),
                                     first + vec2(column * patch_width, row * patch_height));
      if (tile.parts == 4 && !pixels.premultiplied) color = developer.straighten(color, (1 << Depth) - 1);
      std::array<std::int32_t, lane_count * words> packed;
      pack_pixels<Depth>(color, packed.data());
      for (int y = 0; y < patch_height; ++y)
        std::memcpy(&lines[y][column * patch_width * words], &packed[y * patch_width * words],
                    4 * patch_width * words);
    }
    for (int y = 0; y < std::min(patch_height, height - row * patch_height); ++y) {
      std::memcpy(static_cast<std::byte*>(pixels.data) + (tile.y + row * patch_height + y) * pixels.stride +
                      4 * words * tile.x,
                  lines[y].data(), 4 * words * width);
    }
  }
}

void write_tile(const PostConstants& post, const Tile& tile, const BloomGrid& bloom, const Pixels& pixels) {
  (pixels.depth == 8 ? write_pixels<8> : write_pixels<16>)(post, tile, bloom, pixels);
}

constexpr Developing developing{find_bright_part, blur_row<1, 0>, blur_row<0, 1>, write_tile};

}  // namespace
}  // namespace sparkjit::drawing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const sparkjit::drawing::Developing& sparkjit::drawing::Developing::on(Isa isa) {
  return SPARKJIT_FOR_ISA(isa, developing);
}
#endif
