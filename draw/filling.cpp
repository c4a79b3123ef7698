#include "filling.hpp"

#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filling.cpp"
#include <hwy/foreach_target.h>

// Highway's headers must follow that one.
#include "fill_plain-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sparkjit::drawing::HWY_NAMESPACE {
namespace {

/// The patches of a tile that a record's hull may touch, numbered row by row. One loop over them all is
/// mispredicted less often than a loop for each row.
struct TouchedPatches {
  HWY_INLINE TouchedPatches(const Tile& tile, const Row* record) {
    const vec4 hull(record[record::hull]);
    // A map's tile has its corners moved to a grid.
    const vec2 extent =
        fma(xy(vec4(record[record::paint])), vec2(1.0001F), vec2(record[record::paint][3] / 2));
    const vec2 axis = zw(hull), half_patch(patch_width / 2.0F - 0.5F, patch_height / 2.0F - 0.5F);
    // From the hull's centre to that of the first patch.
    const vec2 origin = vec2(tile.x + patch_width / 2.0F, tile.y + patch_height / 2.0F) - xy(hull);
    const Float half_width = dot(extent, abs(axis)) + half_patch.x,
                half_height = dot(extent, abs(vec2(axis.y, axis.x))) + half_patch.y;
    const int first_row = hn::GetLane(
        Int(clamp(ceil((-half_height - origin.y) * (1.0F / patch_height)), Float(0), Float(patch_rows))).v);
    const int end_row = hn::GetLane(
        Int(clamp(floor((half_height - origin.y) * (1.0F / patch_height)) + 1, Float(0), Float(patch_rows)))
            .v);
    for (int row = first_row; row < end_row; row += lane_count) {
      const Float down = fma(Float(lane_numbers() + row), patch_height, origin.y);
      Float low = -half_width, high = half_width;
      for (int side = 0; side < 2; ++side) {
        // Between two parallel edges, a patch's centre has |x * normal.x + y * normal.y| <= reach.
        const vec2 normal = side == 0 ? axis : vec2(-axis.y, axis.x);
        const Float reach = (side == 0 ? extent.x : extent.y) + dot(half_patch, abs(normal));
        const Float pace = 1 / copy_sign(max(abs(normal.x), 1e-12F), normal.x);
        const Float middle = -(down * normal.y) * pace, half = reach * abs(pace);
        low = max(middle - half, low);
        high = min(middle + half, high);
      }
      const Float from = max(ceil((low - origin.x) * (1.0F / patch_width)), 0);
      const Float to = min(floor((high - origin.x) * (1.0F / patch_width)) + 1, patch_columns);
      std::array<std::int32_t, lane_count> firsts, counts;
      store(firsts.data(), Int(from) + (lane_numbers() + row) * patch_columns);
      store(counts.data(), Int(pick(from < to, to - from, 0)));
      for (int n = 0; n < std::min(lane_count, end_row - row); ++n) {
        for (int column = 0; column < patch_columns; column += lane_count)
          store(&numbers[count + column], lane_numbers() + (firsts[n] + column));
        count += counts[n];
      }
    }
  }

  std::array<std::int32_t, patch_rows * patch_columns> numbers;
  int count = 0;
};

/// The centres of the pixels in each column and row of a tile's patches.
struct PixelCenters {
  HWY_INLINE explicit PixelCenters(const Tile& tile) {
    const vec2 first = first_pixels(tile);
    for (int column = 0; column < patch_columns; ++column) x[column] = first.x + column * patch_width;
    for (int row = 0; row < patch_rows; ++row) y[row] = first.y + row * patch_height;
  }

  HWY_INLINE vec2 of(unsigned patch) const { return {x[patch % patch_columns], y[patch / patch_columns]}; }

  Float x[patch_columns], y[patch_rows];
};

/// Positive on the right of the way from one corner to another. Two tiles that share the edge get the same
/// bits.
HWY_INLINE Float side_of(vec2 pixel, vec2 from, vec2 to) {
  const vec2 edge = to - from, offset = pixel - from;
  return edge.x * offset.y - edge.y * offset.x;
}

HWY_INLINE Bool is_in_tile(vec2 pixel, const Row* record) {
  const vec4 top(record[record::corners]), bottom(record[record::corners + 1]);
  return side_of(pixel, xy(top), zw(top)) >= 0 && side_of(pixel, xy(bottom), zw(bottom)) < 0 &&
         !(side_of(pixel, xy(top), xy(bottom)) > 0) && side_of(pixel, zw(top), zw(bottom)) > 0;
}

enum class Edges { soft, streak, tile };

template <int Paint, Edges Kind>
HWY_FLATTEN void fill_any(Tile tile, const TouchedPatches& touched, const PixelCenters& pixels,
                          const Row* record, Blend blend, const TexelPairs& atlas) {
  const vec4 box(record[record::box]), color(record[record::color]), axes(record[record::axes]);
  Shader<Paint> shader(atlas);
  const typename Shader<Paint>::Stamp stamp{abs(zw(box)), vec4(record[record::frame]), Kind == Edges::tile};
  const vec2 to_box = vec2(1) / zw(box), tail = turn_back(zw(axes), xy(axes)) * to_box;
  const vec2 per_column = turn_back(vec2(1, 0), xy(axes)) * to_box,
             per_row = turn_back(vec2(0, 1), xy(axes)) * to_box;
  const auto place_of = [&](unsigned patch) HWY_ATTR {
    const vec2 offset = pixels.of(patch) - xy(box);
    return fma(per_column, vec2(offset.x), per_row * offset.y);
  };
  const auto paint = [&](unsigned patch, vec4 share) HWY_ATTR {
    if (Kind == Edges::tile) share = pick(is_in_tile(pixels.of(patch), record), share, vec4(0));
    blend_patch(patch_at(tile, patch, 0), tile.parts == 4, blend, color, share);
  };
  const std::span patches(touched.numbers.data(), touched.count);
  if constexpr (Paint != paint_smooth_image || Kind == Edges::streak) {
    for (const unsigned patch : patches)
      paint(patch, Kind == Edges::streak ? shader.shade_streak(place_of(patch), tail, stamp)
                                         : shader.shade(place_of(patch), stamp));
  } else {
    // In one loop, filtering is a longer chain of steps than the processor can overlap with the next patch's.
    constexpr std::size_t batch = 512 / lane_count;
    typename Shader<Paint>::Taps taps[batch];
    Float shares[batch];
    for (std::size_t first = 0; first < patches.size(); first += batch) {
      const std::size_t count = std::min(batch, patches.size() - first);
      for (std::size_t n = 0; n < count; ++n) {
        const auto point = shader.find_in_image(place_of(patches[first + n]), stamp);
        shader.find_taps(point.texel, taps[n]);
        shares[n] = point.share;
      }
      for (std::size_t n = 0; n < count; ++n) paint(patches[first + n], shader.mix_taps(taps[n], shares[n]));
    }
  }
}

template <Edges Kind>
constexpr std::array by_paint{fill_any<paint_dot, Kind>, fill_any<paint_square, Kind>,
                              fill_any<paint_glow, Kind>, fill_any<paint_smooth_image, Kind>,
                              fill_any<paint_nearest_image, Kind>};
void fill_run(const Tile& tile, const Bins::Run& run, const TexelPairs& atlas) {
  const Brush brush = run.brush;
  if (brush.rows <= Brush::plain_rows) return fill_plain(tile, run);
  const PixelCenters pixels(tile);
  for (const Row* record = run.begin(); record != run.end; record += brush.rows) {
    const auto& fills = record[record::paint][3] > 0 ? by_paint<Edges::tile>
                        : brush.has_streaks          ? by_paint<Edges::streak>
                                                     : by_paint<Edges::soft>;
    fills[static_cast<int>(record[record::paint][2])](tile, TouchedPatches(tile, record), pixels, record,
                                                      brush.blend, atlas);
  }
}

void clear_tile(const Tile& tile, const Color& background) {
  const vec4 light = vec4(background.red, background.green, background.blue, 1) * background.alpha;
  for (int n = 0; n < patch_columns * patch_rows; ++n)
    store_patch(patch_at(tile, n, 0), tile.parts == 4, light);
}

void clamp_tile(const Tile& tile) {
  for (float* at = tile.light; at != patch_at(tile, 0, patch_rows); at += lane_count)
    store(at, min(load(at), 1));
}

constexpr Filling filling{clear_tile, fill_run, clamp_tile};

}  // namespace
}  // namespace sparkjit::drawing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const sparkjit::drawing::Filling& sparkjit::drawing::Filling::on(Isa isa) {
  return SPARKJIT_FOR_ISA(isa, filling);
}
#endif
