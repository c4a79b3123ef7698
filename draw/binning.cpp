#include "binning.hpp"

#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "binning.cpp"
#include <hwy/foreach_target.h>

// Highway's headers must follow that one.
#include <hwy/cache_control.h>

#include "placer-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sparkjit::drawing::HWY_NAMESPACE {
namespace {

constexpr std::uint32_t upright_features = feature_ramps | feature_tint;
constexpr std::uint32_t plain_features = upright_features | feature_turned | feature_faces_motion;
/// In pixels. For a longer sprite that is turned, it pays to find which patches of its bounds it misses.
constexpr float longest_plain_side = 24;

/// One copy of each sprite of a vector.
template <int Rows>
struct alignas(64) PlacedCopies {
  std::array<std::array<Row, lane_count>, Rows> rows;
  std::array<std::int32_t, lane_count> first_tile;
  std::array<std::int32_t, lane_count> more_tiles;  ///< Across, and in the high half down.
  std::uint32_t drawn;
};

template <int Rows>
HWY_INLINE void find_tiles(PlacedCopies<Rows>& placed, vec2 low, vec2 high, Bool is_drawn, vec2 picture_size,
                           int tile_columns) {
  // The centres of the first and last pixels.
  const vec2 first = floor(max(low, vec2(0)) + vec2(0.5)) + vec2(0.5),
             last = floor(min(high, picture_size) + vec2(0.5)) - vec2(0.5);
  placed.drawn = bits_of(is_drawn && last.x >= first.x && last.y >= first.y);
  const vec2 per_tile(1.0F / tile_width, 1.0F / tile_height);
  const vec2 first_tile = floor(first * per_tile), more = floor(last * per_tile) - first_tile;
  store(placed.first_tile.data(), Int(fma(first_tile.y, tile_columns, first_tile.x)));
  store(placed.more_tiles.data(), Int(more.x) | Int(more.y) << 16);
}

template <int Rows>
HWY_INLINE void add_to_bin(const PlacedCopies<Rows>& placed, int lane, std::uint32_t tile, int rows,
                           Bins& bins) {
  Row* const record = bins.add(tile, rows);
  for (int row = 0; row < rows; ++row) record[row] = placed.rows[row][lane];
  // Hundreds of bins are written in turn, which is more than the processor's own prefetching follows.
  hwy::Prefetch(record + 2 * rows);
}

template <int Rows>
HWY_INLINE void add_to_bins(const PlacedCopies<Rows>& placed, int lane, int tile_columns, int rows,
                            Bins& bins) {
  const int first = placed.first_tile[lane], more = placed.more_tiles[lane];
  add_to_bin(placed, lane, first, rows, bins);
  if (HWY_LIKELY(more == 0)) return;
  if ((more & ~0x10001) == 0 && more != 0x10001)
    return add_to_bin(placed, lane, first + (more == 1 ? 1 : tile_columns), rows, bins);
  for (int down = 0; down <= more >> 16; ++down) {
    for (int across = down == 0 ? 1 : 0; across <= (more & 0xFFFF); ++across)
      add_to_bin(placed, lane, first + down * tile_columns + across, rows, bins);
  }
}

template <int MostRows>
HWY_FLATTEN std::uint32_t bin_lanes(const FramePlan& frame, const FramePlan::Piece& piece, int tile_columns,
                                    int brush_rows, Bins& bins, std::size_t most_bytes) {
  constexpr bool is_plain = MostRows <= Brush::plain_rows;
  const int rows = is_plain ? MostRows : brush_rows;
  Placer<MostRows == Brush::upright_rows ? upright_features
         : is_plain                      ? plain_features
                                         : ~0U>
      placer(frame, *piece.block);
  std::array<PlacedCopies<MostRows>, Blur::max_followers + 1> copies;
  for (placer.first_lane = piece.first; placer.first_lane < piece.end; placer.first_lane += lane_count) {
    if (bins.bytes() >= most_bytes) return placer.first_lane;
    auto sprite = placer.place_sprite();
    if (!any_lane(sprite.color.w > 0)) continue;
    const auto cell = placer.find_grid_cell(sprite);
    sprite = placer.fit_to_cell(sprite, cell);
    const vec4 picture = !is_plain && piece.block->variant.has_images() ? placer.find_frame(sprite) : vec4(0);

    std::uint32_t any_drawn = 0;
    for (int index = 0; index < placer.copies; ++index) {
      PlacedCopies<MostRows>& placed = copies[index];
      const auto copy = placer.place_copy(sprite, index);
      const auto hull = placer.hull_of(sprite, copy);
      const vec2 reach = placer.upright_extent(hull);
      vec2 low = hull.center - reach, high = hull.center + reach;
      store(placed.rows[record::box].data(),
            vec4(copy.center, is_plain ? sprite.extent : copy_sign(sprite.extent, sprite.size)));
      store(placed.rows[record::color].data(), placer.premultiplied_color(sprite, copy));
      if constexpr (MostRows > Brush::upright_rows)
        store(placed.rows[record::axes].data(), vec4(sprite.axis, sprite.streak));
      if constexpr (!is_plain) {
        store(placed.rows[record::frame].data(), picture);
        store(placed.rows[record::hull].data(), vec4(hull.center, hull.axis));
        store(placed.rows[record::paint].data(),
              vec4(hull.extent, vec2(sprite.paint, pick(cell.is_found, Float(1), Float(0)))));
        for (int side = 0; rows == Brush::tile_rows && side < 2; ++side) {
          const vec2 left = placer.tile_corner(cell, copy, vec2(0, side)),
                     right = placer.tile_corner(cell, copy, vec2(1, side));
          store(placed.rows[record::corners + side].data(), vec4(left, right));
          // A corner on a pixel's centre may own that pixel.
          low = pick(cell.is_found, min(low, min(left, right) - vec2(0.125)), low);
          high = pick(cell.is_found, max(high, max(left, right)), high);
        }
      }
      find_tiles(placed, low, high, copy.is_drawn, placer.picture_size, tile_columns);
      any_drawn |= placed.drawn;
    }

    for (; any_drawn != 0; any_drawn &= any_drawn - 1) {
      const int lane = std::countr_zero(any_drawn);
      for (int index = 0; index < placer.copies; ++index) {
        if ((copies[index].drawn >> lane & 1) != 0)
          add_to_bins(copies[index], lane, tile_columns, rows, bins);
      }
    }
  }
  return piece.end;
}

Brush brush_for(const BlockPlan& block, const FramePlan::List& list, const Tiling& tiling) {
  const Variant& variant = block.variant;
  const Blend blend = list.blend;
  if (variant.is_plain() && (variant.features & ~plain_features) == 0 && blend <= Blend::add) {
    const bool is_upright = (variant.features & ~upright_features) == 0;
    const auto paint = static_cast<std::uint8_t>(std::countr_zero(variant.paints));
    if (is_upright && tiling.parts == 3) return {blend, Brush::upright_rows, paint};
    if (is_upright || block.is_within(longest_plain_side / std::abs(list.constants.zoom)))
      return {blend, Brush::plain_rows, paint};
  }
  return {blend, (variant.features & feature_tiles) != 0 ? Brush::tile_rows : Brush::general_rows, 0,
          (variant.features & feature_shutter) != 0};
}

std::uint32_t bin_any(const FramePlan& frame, const FramePlan::Piece& piece, const Tiling& tiling, Bins& bins,
                      std::size_t most_bytes) {
  const Brush brush = brush_for(*piece.block, frame.lists[piece.block->list], tiling);
  bins.set_brush(brush);
  const auto bin = brush.rows == Brush::upright_rows ? bin_lanes<Brush::upright_rows>
                   : brush.rows == Brush::plain_rows ? bin_lanes<Brush::plain_rows>
                                                     : bin_lanes<Brush::tile_rows>;
  return bin(frame, piece, tiling.columns, brush.rows, bins, most_bytes);
}

}  // namespace
}  // namespace sparkjit::drawing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
std::uint32_t sparkjit::drawing::bin_piece(Isa isa, const FramePlan& frame, const FramePlan::Piece& piece,
                                           const Tiling& tiling, Bins& bins, std::size_t most_bytes) {
  return SPARKJIT_FOR_ISA(isa, bin_any)(frame, piece, tiling, bins, most_bytes);
}
#endif
