// Fills a tile with plain shapes that add or cover, which most particles are.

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
template <bool MayTurn>
struct alignas(64) Windows {
  static constexpr int record_rows = MayTurn ? Brush::plain_rows : Brush::upright_rows;
  static constexpr int longest_small_side = 9;
  /// In place of a count of columns: the sprite is no larger than a patch, though it may lie on four.
  static constexpr int one_patch = 0;

  HWY_INLINE Windows(const Row* records, const Tile& tile) {
    const auto row_of_each = [&](int row) HWY_ATTR {
      return gather_rows([&](int lane) { return records[lane * record_rows + row].data(); });
    };
    const vec4 box = row_of_each(record::box);
    const vec2 center = xy(box), extent = zw(box),
               axis = MayTurn ? xy(row_of_each(record::axes)) : vec2(1, 0);
    vec2 reach = extent - vec2(empty_edge);
    if (MayTurn) reach = {dot(reach, abs(axis)), dot(reach, abs(vec2(axis.y, axis.x)))};

    const vec2 patch(patch_width, patch_height), per_patch(1.0F / patch_width, 1.0F / patch_height),
        sides(tile_width, tile_height);
    const vec2 middle = center - vec2(tile.x, tile.y), most = ceil(reach * 2);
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
    const vec2 to_box = vec2(1) / extent;
    store_pair(per_column, MayTurn ? turn_back(vec2(1, 0), axis) * to_box : to_box);
    if (MayTurn) store_pair(per_row, turn_back(vec2(0, 1), axis) * to_box);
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
  /// How a place in its box changes with a pixel across, and down. If it cannot turn, the first has both.
  Pair per_column, per_row;
  Pair split;  ///< The window's pixels before the sprite's first.
};

/// Without `MayTurn` it also takes the background for opaque, which makes the commonest case the quickest.
template <int Paint, Blend Mode, bool MayTurn>
class PlainFill {
  using Windows = HWY_NAMESPACE::Windows<MayTurn>;

 public:
  static HWY_FLATTEN void run(const Tile& given, const Bins::Run& run) {
    const Tile tile{given.light, given.x, given.y, MayTurn ? given.parts : 3};
    const Row* const end = run.end;
    const Row* ahead = run.next != nullptr ? run.next->begin() : run.begin();
    for (const Row* record = run.begin(); record != end;) {
      const Windows windows(record, tile);
      for (int lane = 0; lane < lane_count && record != end; ++lane, record += Windows::record_rows) {
        hwy::Prefetch(std::exchange(ahead, ahead + Windows::record_rows));
        const PlainFill fill(tile, windows, lane, record);
        const int columns = windows.columns[lane];
        if (columns == Windows::one_patch) {
          fill.wrapped(Windows::of(windows.split, lane));
        } else if (columns == 3) {
          fill.in_rows(3, windows.rows[lane]);
        } else if (columns == 2) {
          fill.in_rows(2, windows.rows[lane]);
        } else {
          fill.in_rows(columns, windows.rows[lane]);
        }
      }
    }
  }

 private:
  HWY_INLINE PlainFill(const Tile& tile, const Windows& windows, int lane, const Row* record)
      : corner_(tile.light + windows.offset[lane]),
        parts_(tile.parts),
        origin_(Windows::of(windows.origin, lane)),
        per_column_(Windows::of(windows.per_column, lane)),
        per_row_(MayTurn ? Windows::of(windows.per_row, lane) : vec2(0)),
        extent_(zw(vec4(record[record::box]))),
        color_(record[record::color]) {}

  /// `offset` is in pixels from the sprite's centre.
  HWY_INLINE Float share_at(vec2 offset) const {
    const vec2 place = MayTurn ? fma(per_column_, vec2(offset.x), per_row_ * offset.y) : offset * per_column_;
    return Shader<Paint>().shade(place, {extent_, vec4(0), false}).x;
  }

  HWY_INLINE void blend(int column, int row, Float share) const {
    blend_patch(corner_ + (row * patch_columns + column) * parts_ * lane_count, parts_ == 4, Mode, color_,
                vec4(share));
  }

  /// Each lane shades its own pixel of whichever of the four patches has that one under the sprite.
  HWY_INLINE void wrapped(vec2 split) const {
    const vec2 own = first_pixels({});
    const Bool is_right = own.x < split.x, is_below = own.y < split.y;
    const vec2 pixel(pick(is_right, own.x + patch_width, own.x), pick(is_below, own.y + patch_height, own.y));
    const Float share = share_at(pixel + origin_);
    blend(0, 0, pick(!is_below && !is_right, share, 0));
    blend(1, 0, pick(!is_below && is_right, share, 0));
    blend(0, 1, pick(is_below && !is_right, share, 0));
    blend(1, 1, pick(is_below && is_right, share, 0));
  }

  HWY_INLINE void in_rows(int columns, int rows) const {
    const vec2 first = first_pixels({}) + origin_;
    Float down = first.y;
    for (int row = 0; row < rows; ++row, down = down + patch_height) {
      Float across = first.x;
      for (int column = 0; column < columns; ++column, across = across + patch_width)
        blend(column, row, share_at({across, down}));
    }
  }

  float* corner_;
  int parts_;
  vec2 origin_, per_column_, per_row_, extent_;
  vec4 color_;
};

template <Blend Mode, bool MayTurn>
constexpr std::array plain_fills{PlainFill<paint_dot, Mode, MayTurn>::run,
                                 PlainFill<paint_square, Mode, MayTurn>::run,
                                 PlainFill<paint_glow, Mode, MayTurn>::run};

HWY_INLINE void fill_plain(const Tile& tile, const Bins::Run& run) {
  const bool adds = run.brush.blend == Blend::add;
  const auto& fills = run.brush.rows == Brush::upright_rows
                          ? (adds ? plain_fills<Blend::add, false> : plain_fills<Blend::alpha, false>)
                          : (adds ? plain_fills<Blend::add, true> : plain_fills<Blend::alpha, true>);
  fills[run.brush.paint](tile, run);
}

}  // namespace
}  // namespace sparkjit::drawing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
