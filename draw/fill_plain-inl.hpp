// Fills a tile with upright shapes that add or cover, which most particles are.

#if defined(SPARKJIT_FILL_PLAIN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPARKJIT_FILL_PLAIN_INL
#undef SPARKJIT_FILL_PLAIN_INL
#else
#define SPARKJIT_FILL_PLAIN_INL
#endif

#include <hwy/cache_control.h>

#include <utility>

#include "bins.hpp"
#include "patches-inl.hpp"
#include "shader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sparkjit::drawing::HWY_NAMESPACE {
namespace {

/// The *window* of patches that each of a vector of records may touch.
///
/// A small sprite's is as large as it could need anywhere, and is moved into the tile instead of being cut to
/// it. So sprites of one size take the same branches.
struct alignas(64) Windows {
  static constexpr int longest_small_side = 9;
  /// In place of a count of columns: the sprite is no larger than a patch, though it may lie on four.
  static constexpr int one_patch = 0;

  HWY_INLINE Windows(const Row* records, const Tile& tile) {
    vec4 low_half, high_half;
    hn::LoadInterleaved4(floats, records[0].data(), low_half.x.v, low_half.y.v, low_half.z.v, low_half.w.v);
    hn::LoadInterleaved4(floats, records[lane_count].data(), high_half.x.v, high_half.y.v, high_half.z.v,
                         high_half.w.v);
    static_assert(Brush::plain_rows == 2 && record::box == 0);
    const vec2 center(hn::ConcatEven(floats, high_half.x.v, low_half.x.v),
                      hn::ConcatEven(floats, high_half.y.v, low_half.y.v));
    const vec2 extent(hn::ConcatEven(floats, high_half.z.v, low_half.z.v),
                      hn::ConcatEven(floats, high_half.w.v, low_half.w.v));

    const vec2 patch(patch_width, patch_height), per_patch(1.0F / patch_width, 1.0F / patch_height),
        sides(tile_width, tile_height);
    const vec2 middle = center - vec2(tile.x, tile.y), reach = extent - vec2(empty_edge),
               most = ceil(reach * 2);
    const vec2 first = floor(clamp(middle - reach + vec2(0.5), vec2(0), sides - patch));
    const vec2 last = clamp(middle + reach - vec2(0.5), first, sides - vec2(1));
    const Bool is_tiny = !(most.x > patch_width || most.y > patch_height);
    const Bool is_small = !(max(most.x, most.y) > longest_small_side);
    const vec2 size = pick(is_small, ceil((max(most, vec2(2)) - vec2(1)) * per_patch) + vec2(1),
                           floor(last * per_patch) - floor(first * per_patch) + vec2(1));
    const vec2 corner = min(floor(first * per_patch), sides * per_patch - size);

    store(offset.data(), Int(fma(corner.y, patch_columns, corner.x) * (tile.parts * lane_count)));
    store(columns.data(), Int(pick(is_tiny, Float(one_patch), size.x)));
    store(rows.data(), Int(size.y));
    store_pair(origin, corner * patch - middle);
    store_pair(to_box, vec2(1) / extent);
    store_pair(split, first - corner * patch);
  }

  using Pair = std::array<std::array<float, lane_count>, 2>;
  static HWY_INLINE void store_pair(Pair& pair, vec2 values) {
    store(pair[0].data(), values.x);
    store(pair[1].data(), values.y);
  }
  static HWY_INLINE vec2 of(const Pair& pair, int lane) { return {pair[0][lane], pair[1][lane]}; }

  std::array<std::int32_t, lane_count> offset, columns, rows;
  Pair origin;  ///< From the sprite's centre to the window's corner.
  Pair to_box;  ///< The factors from pixels to places in its box.
  Pair split;   ///< The window's pixels before the sprite's first.
};

template <int Paint, Blend Mode, int Parts>
class PlainFill {
 public:
  static HWY_FLATTEN void run(const Tile& given, const Bins::Run& run) {
    const Tile tile{given.light, given.x, given.y, Parts};
    const Row* const end = run.end;
    const Row* ahead = run.next != nullptr ? run.next->begin() : run.begin();
    for (const Row* record = run.begin(); record != end;) {
      const Windows windows(record, tile);
      for (int lane = 0; lane < lane_count && record != end; ++lane, record += Brush::plain_rows) {
        hwy::Prefetch(std::exchange(ahead, ahead + Brush::plain_rows));
        const PlainFill fill(tile, windows, lane, record);
        const int columns = windows.columns[lane];
        if (columns == Windows::one_patch) {
          fill.wrapped(Windows::of(windows.split, lane));
        } else if (columns == 3) {
          fill.in_rows<3>(3, windows.rows[lane]);
        } else if (columns == 2) {
          fill.in_rows<2>(2, windows.rows[lane]);
        } else {
          fill.in_rows<patch_columns>(columns, windows.rows[lane]);
        }
      }
    }
  }

 private:
  static constexpr int next_column = Parts * lane_count, next_row = patch_columns * next_column;

  HWY_INLINE PlainFill(const Tile& tile, const Windows& windows, int lane, const Row* record)
      : corner_(tile.light + windows.offset[lane]),
        origin_(Windows::of(windows.origin, lane)),
        to_box_(Windows::of(windows.to_box, lane)),
        extent_(zw(vec4(record[record::box]))),
        color_(record[record::color]) {}

  HWY_INLINE Float share_at(vec2 place) const {
    return Shader<Paint>().shade(place, {extent_, vec4(0), false}).x;
  }
  HWY_INLINE void blend(int offset, Float share) const {
    blend_patch(corner_ + offset, Parts == 4, Mode, color_, vec4(share));
  }

  /// Each lane shades its own pixel of whichever of the four patches has that one under the sprite.
  HWY_INLINE void wrapped(vec2 split) const {
    const vec2 own = first_pixels({});
    const Bool is_right = own.x < split.x, is_below = own.y < split.y;
    const vec2 pixel(pick(is_right, own.x + patch_width, own.x), pick(is_below, own.y + patch_height, own.y));
    const Float share = share_at((pixel + origin_) * to_box_);
    blend(0, pick(!is_below && !is_right, share, 0));
    blend(next_column, pick(!is_below && is_right, share, 0));
    blend(next_row, pick(is_below && !is_right, share, 0));
    blend(next_row + next_column, pick(is_below && is_right, share, 0));
  }

  template <int MostColumns>
  HWY_INLINE void in_rows(int columns, int rows) const {
    vec2 pixel = first_pixels({});
    Float across[MostColumns];
    for (int column = 0; column < columns; ++column)
      across[column] = (pixel.x + column * patch_width + origin_.x) * to_box_.x;
    for (int row = 0; row < rows; ++row, pixel.y = pixel.y + patch_height) {
      const Float down = (pixel.y + origin_.y) * to_box_.y;
      for (int column = 0; column < columns; ++column)
        blend(row * next_row + column * next_column, share_at({across[column], down}));
    }
  }

  float* corner_;
  vec2 origin_, to_box_, extent_;
  vec4 color_;
};

template <Blend Mode, int Parts>
constexpr std::array plain_fills{PlainFill<paint_dot, Mode, Parts>::run,
                                 PlainFill<paint_square, Mode, Parts>::run,
                                 PlainFill<paint_glow, Mode, Parts>::run};

HWY_INLINE void fill_plain(const Tile& tile, const Bins::Run& run) {
  const bool adds = run.brush.blend == Blend::add;
  const auto& fills = tile.parts == 3 ? (adds ? plain_fills<Blend::add, 3> : plain_fills<Blend::alpha, 3>)
                                      : (adds ? plain_fills<Blend::add, 4> : plain_fills<Blend::alpha, 4>);
  fills[run.brush.paint](tile, run);
}

}  // namespace
}  // namespace sparkjit::drawing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
