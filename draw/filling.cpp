#include "filling.hpp"

#include <algorithm>
#include <cstring>

#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filling.cpp"
#include <hwy/foreach_target.h>

// Highway's headers must follow that one.
#include <hwy/cache_control.h>

#include "patches-inl.hpp"
#include "shader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sparkjit::drawing::HWY_NAMESPACE {
namespace {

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

/// The patches of a tile that a record may touch.
struct Window {
  HWY_INLINE Window(const Row* record, const Tile& tile) {
    std::array<std::uint16_t, 4> patches{};
    std::memcpy(patches.data(), &record[record::window][2], sizeof patches);
    column = patches[0] - static_cast<int>(static_cast<unsigned>(tile.x) / patch_width);
    row = patches[1] - static_cast<int>(static_cast<unsigned>(tile.y) / patch_height);
    columns = patches[2];
    rows = patches[3];
  }

  HWY_INLINE bool is_small() const {
    return columns <= 3 && rows <= (record::small_side - 1) / patch_height + 1;
  }

  /// Keeps its size.
  HWY_INLINE void move_inside() {
    column = std::min(std::max(column, 0), patch_columns - columns);
    row = std::min(std::max(row, 0), patch_rows - rows);
  }

  HWY_INLINE void cut() {
    columns = std::min(column + columns, patch_columns) - std::max(column, 0);
    rows = std::min(row + rows, patch_rows) - std::max(row, 0);
    column = std::max(column, 0);
    row = std::max(row, 0);
  }

  int column, row, columns, rows;
};

/// The centres of the pixels in each column and row of patches.
struct PixelCenters {
  HWY_INLINE explicit PixelCenters(const Tile& tile) {
    const vec2 first = first_pixels(tile);
    for (int column = 0; column < patch_columns; ++column) x[column] = first.x + column * patch_width;
    for (int row = 0; row < patch_rows; ++row) y[row] = first.y + row * patch_height;
  }

  Float x[patch_columns], y[patch_rows];
};

/// With `Columns` of 0, the window may have any number.
template <int Paint, Blend Mode, int Columns>
HWY_INLINE void fill_upright(const Tile& tile, const PixelCenters& pixels, const Window& window,
                             const Row* record) {
  const vec4 box(record[record::box]), color(record[record::color]);
  const typename Shader<Paint>::Stamp stamp{xy(vec4(record[record::window])), vec4(0), false};
  const int columns = Columns > 0 ? Columns : window.columns;
  const int stride = tile.parts * lane_count;
  Float places[Columns > 0 ? Columns : patch_columns];
  for (int n = 0; n < columns; ++n) places[n] = (pixels.x[window.column + n] - box.x) * box.z;
  float* patch = patch_at(tile, window.column, window.row);
  for (int row = window.row; row < window.row + window.rows; ++row, patch += patch_columns * stride) {
    const Float down = (pixels.y[row] - box.y) * box.w;
    for (int n = 0; n < columns; ++n)
      blend_patch(patch + n * stride, tile.parts == 4, Mode, color,
                  Shader<Paint>().shade({places[n], down}, stamp));
  }
}

template <int Paint, Blend Mode>
HWY_FLATTEN void fill_plain(Tile tile, const PixelCenters& pixels, const Bins::Run& run) {
  const Row* const end = run.end;
  for (const Row* record = run.begin(); record != end; record += Brush::plain_rows) {
    if (run.next != nullptr) hwy::Prefetch(run.next->begin() + (record - run.begin()));
    Window window(record, tile);
    if (!window.is_small() || window.columns == 1) {
      window.cut();
      fill_upright<Paint, Mode, 0>(tile, pixels, window, record);
      continue;
    }
    window.move_inside();
    if (window.columns == 2) {
      fill_upright<Paint, Mode, 2>(tile, pixels, window, record);
    } else {
      fill_upright<Paint, Mode, 3>(tile, pixels, window, record);
    }
  }
}

/// For each row of a window, the patches from `first` up to `end` that a hull may touch.
struct Spans {
  HWY_INLINE Spans(const Tile& tile, const Window& window, const Row* record) {
    const vec4 hull(record[record::hull]);
    const vec2 half_patch(patch_width / 2.0F, patch_height / 2.0F);
    // A pixel more, for a tile's corners and for rounding.
    const vec2 extent = xy(vec4(record[record::paint])) * 1.0001F + vec2(1);
    const vec2 origin = vec2(tile.x, tile.y + window.row * patch_height) + half_patch - xy(hull);
    for (int row = 0; row < window.rows; row += lane_count) {
      const Float down = fma(Float(lane_numbers() + row), patch_height, origin.y);
      Float low = window.column, high = window.column + window.columns;
      for (int side = 0; side < 2; ++side) {
        // Between two parallel edges, a patch's centre has |x * normal.x + y * normal.y| <= reach.
        const vec2 normal = side == 0 ? zw(hull) : vec2(-hull.w, hull.z);
        const Float reach = (side == 0 ? extent.x : extent.y) + dot(half_patch - vec2(0.5), abs(normal));
        const Float pace = (1.0F / patch_width) / copy_sign(max(abs(normal.x), 1e-12F), normal.x);
        const Float middle = -(down * normal.y + origin.x * normal.x) * pace, half = reach * abs(pace);
        low = max(ceil(middle - half), low);
        high = min(floor(middle + half) + 1, high);
      }
      store(&first[row], clamp(Int(min(low, patch_columns)), Int(0), Int(patch_columns)));
      store(&end[row], min(Int(max(high, 0)), Int(patch_columns)));
    }
  }

  std::array<std::int32_t, patch_rows + lane_count> first, end;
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
HWY_FLATTEN void fill_any(Tile tile, const PixelCenters& pixels, const Row* record, Blend blend,
                          const Image& atlas) {
  Window window(record, tile);
  window.cut();
  const Spans spans(tile, window, record);
  const vec4 box(record[record::box]), color(record[record::color]), axes(record[record::axes]);
  Shader<Paint> shader(atlas);
  const typename Shader<Paint>::Stamp stamp{xy(vec4(record[record::window])), vec4(record[record::frame]),
                                            Kind == Edges::tile};
  const vec2 per_column = turn_back(vec2(1, 0), xy(axes)) * zw(box),
             per_row = turn_back(vec2(0, 1), xy(axes)) * zw(box);
  for (int row = 0; row < window.rows; ++row) {
    const Float y = pixels.y[window.row + row];
    const vec2 in_row = per_row * (y - box.y);
    for (int column = spans.first[row]; column < spans.end[row]; ++column) {
      const vec2 place = fma(per_column, vec2(pixels.x[column] - box.x), in_row);
      vec4 share =
          Kind == Edges::streak ? shader.shade_streak(place, zw(axes), stamp) : shader.shade(place, stamp);
      if (Kind == Edges::tile) share = pick(is_in_tile({pixels.x[column], y}, record), share, vec4(0));
      blend_patch(patch_at(tile, column, window.row + row), tile.parts == 4, blend, color, share);
    }
  }
}

template <Edges Kind>
constexpr std::array by_paint{fill_any<paint_dot, Kind>, fill_any<paint_square, Kind>,
                              fill_any<paint_glow, Kind>, fill_any<paint_smooth_image, Kind>,
                              fill_any<paint_nearest_image, Kind>};
template <Blend Mode>
constexpr std::array plain_by_paint{fill_plain<paint_dot, Mode>, fill_plain<paint_square, Mode>,
                                    fill_plain<paint_glow, Mode>};

void fill_run(const Tile& tile, const Bins::Run& run, const Image& atlas) {
  const PixelCenters pixels(tile);
  const Brush brush = run.brush;
  if (brush.rows == Brush::plain_rows)
    return (brush.blend == Blend::add ? plain_by_paint<Blend::add>
                                      : plain_by_paint<Blend::alpha>)[brush.paint](tile, pixels, run);
  for (const Row* record = run.begin(); record != run.end; record += brush.rows) {
    const auto& fills = record[record::paint][3] > 0 ? by_paint<Edges::tile>
                        : brush.has_streaks          ? by_paint<Edges::streak>
                                                     : by_paint<Edges::soft>;
    fills[static_cast<int>(record[record::paint][2])](tile, pixels, record, brush.blend, atlas);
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
