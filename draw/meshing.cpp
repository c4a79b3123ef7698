#include "meshing.hpp"

#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "meshing.cpp"
#include <hwy/foreach_target.h>

// Highway's headers must follow that one.
#include <hwy/cache_control.h>

#include "placer-inl.hpp"
#include "shader-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sparkjit::drawing::HWY_NAMESPACE {
namespace {

using AnyPlacer = Placer<~0U>;

Image draw_shape(int paint, float extent, std::uint32_t side) {
  Image picture{side, side};
  const float pace = 2 / static_cast<float>(side - 1);
  for (int y = 0; y < static_cast<int>(side); ++y) {
    for (int x = 0; x < static_cast<int>(side); x += lane_count) {
      const vec2 place = vec2(Float(lane_numbers() + x), y) * pace - vec2(1);
      Shader<paint_dot> shader;
      const Float share =
          paint == paint_dot ? shader.dot_share(place, vec2(extent)) : shader.glow_share(place);
      std::array<std::int32_t, lane_count> texels;
      store(texels.data(), pack_bytes({1, 1, 1, share}));
      const auto* const bytes = reinterpret_cast<const std::uint8_t*>(texels.data());
      picture.rgba.insert(picture.rgba.end(), bytes, bytes + 4 * std::min<int>(lane_count, side - x));
    }
  }
  return picture;
}

/// What a sprite's quads have in common. Their corners are the centre, plus or minus `across`, plus or minus
/// `down`.
struct Outline {
  vec2 across, down;
  vec4 picture;  ///< The corner and size of what they show, in texels.
  Float opacity;
};

HWY_INLINE Float from_table(const std::array<float, most_lanes>& table, Int index) {
  if constexpr (lane_count == most_lanes)
    return hn::TableLookupLanes(load(table.data()).v, hn::IndicesFromVec(floats, index.v));
  const int first = hn::GetLane(index.v);
  return any_lane(!(index == first)) ? gather(table.data(), index) : table[first];
}

HWY_INLINE Outline outline_of(AnyPlacer& placer, const AnyPlacer::Sprite& sprite, const MeshJob& job) {
  const Variant& variant = job.piece.block->variant;
  const ShapePictures& shapes = job.shapes;
  vec2 half = sprite.size * 0.5F;
  Outline outline{.picture = pick(sprite.paint == paint_glow, vec4(shapes.glow), vec4(shapes.square)),
                  .opacity = 1};
  if ((variant.paints & 1 << paint_dot) != 0) {
    // A float's exponent is its logarithm, rounded down.
    const Float diameter = min(abs(sprite.size.x), abs(sprite.size.y));
    const Int exponent = as_int(diameter * diameter * 1.414F) >> 23;
    const Int index = clamp(exponent - 129, Int(0), Int(dot_pictures - 1));
    const Bool is_dot = sprite.paint == paint_dot;
    outline.picture = pick(is_dot,
                           vec4(vec2(from_table(shapes.dot_x, index), from_table(shapes.dot_y, index)),
                                vec2(from_table(shapes.dot_side, index))),
                           outline.picture);
    half = pick(is_dot, half * from_table(shapes.dot_growth, index), half);
  }
  if (variant.has_images())
    outline.picture = pick(sprite.paint >= paint_smooth_image, placer.find_frame(sprite), outline.picture);
  outline.across = sprite.axis * half.x;
  outline.down = vec2(-sprite.axis.y, sprite.axis.x) * half.y;
  if (!placer.has(feature_shutter)) return outline;

  // A streak is the sprite stretched along it, with the same light.
  const Float span = length(sprite.streak);
  const vec2 along = pick(span > 0, sprite.streak / span, vec2(1, 0));
  const Float stretch = span / (2 * placer.reach(abs(half), sprite.axis, along));
  outline.across = outline.across + along * (dot(outline.across, along) * stretch);
  outline.down = outline.down + along * (dot(outline.down, along) * stretch);
  outline.opacity = 1 / (1 + stretch);
  return outline;
}

/// One copy of each sprite of a vector, as the rows of memory that its four vertices take.
struct alignas(64) Quads {
  static constexpr int byte_color_rows = 5, float_color_rows = 8;

  std::array<std::array<Row, lane_count>, float_color_rows> rows;
  std::uint32_t drawn;
};

HWY_INLINE void set_vertices(Quads& quads, const vec2 (&corners)[4], const vec2 (&texels)[4], vec4 color,
                             bool float_colors) {
  if (float_colors) {
    for (int n = 0; n < 4; ++n) {
      store(quads.rows[2 * n].data(), vec4(corners[n], xy(color)));
      store(quads.rows[2 * n + 1].data(), vec4(zw(color), texels[n]));
    }
    return;
  }
  const Float bytes = as_float(pack_bytes(min(color, vec4(1))));
  store(quads.rows[0].data(), {corners[0].x, corners[0].y, bytes, texels[0].x});
  store(quads.rows[1].data(), {texels[0].y, corners[1].x, corners[1].y, bytes});
  store(quads.rows[2].data(), {texels[1], corners[2]});
  store(quads.rows[3].data(), {bytes, texels[2].x, texels[2].y, corners[3].x});
  store(quads.rows[4].data(), {corners[3].y, bytes, texels[3].x, texels[3].y});
}

/// Calls `take(copies, the lanes with the nearest filter)` for each vector of the piece.
template <bool WithVertices>
HWY_INLINE void place_quads(const MeshJob& job, auto take) {
  AnyPlacer placer(job.frame, *job.piece.block);
  std::array<Quads, Blur::max_followers + 1> copies;
  for (placer.first_lane = job.piece.first; placer.first_lane < job.piece.end;
       placer.first_lane += lane_count) {
    auto sprite = placer.place_sprite();
    const auto cell = placer.find_grid_cell(sprite);
    sprite = placer.fit_to_cell(sprite, cell);
    // These quads have hard edges, so a thinner one could miss every pixel.
    sprite = placer.widen(sprite, pick(cell.is_found, Float(0), Float(1)));
    const Outline outline = WithVertices ? outline_of(placer, sprite, job) : Outline{};
    const vec2 per_texel(job.per_texel[0], job.per_texel[1]);
    const vec2 low = xy(outline.picture) * per_texel,
               high = (xy(outline.picture) + zw(outline.picture)) * per_texel;

    for (int index = 0; index < placer.copies; ++index) {
      const auto copy = placer.place_copy(sprite, index);
      const auto hull = placer.hull_of(sprite, copy);
      const vec2 middle = placer.picture_size * 0.5F,
                 gap = abs(hull.center - middle) - middle - placer.upright_extent(hull);
      copies[index].drawn = bits_of(copy.is_drawn && max(gap.x, gap.y) < 0);
      if (!WithVertices) continue;

      const vec2 top = hull.center - outline.down, bottom = hull.center + outline.down;
      const auto corner = [&](vec2 free) HWY_ATTR {
        if (!placer.has(feature_tiles)) return free;
        // A tile's picture may be turned by quarters in its cell.
        const vec2 side = turn_back(free - hull.center, placer.camera_axis);
        return pick(cell.is_found, placer.tile_corner(cell, copy, copy_sign(vec2(0.5), side) + vec2(0.5)),
                    free);
      };
      const vec2 corners[4]{corner(top - outline.across), corner(top + outline.across),
                            corner(bottom - outline.across), corner(bottom + outline.across)};
      const vec2 texels[4]{low, {high.x, low.y}, {low.x, high.y}, high};
      const Float opacity = copy.opacity * outline.opacity;
      const Float factor = job.premultiplied ? opacity : Float(1);
      set_vertices(copies[index], corners, texels,
                   {sprite.color.x * factor, sprite.color.y * factor, sprite.color.z * factor, opacity},
                   job.float_colors);
    }
    take(std::span<const Quads>(copies).first(placer.copies), bits_of(sprite.paint == paint_nearest_image));
  }
}

HWY_INLINE void for_each_quad(std::span<const Quads> copies, auto visit) {
  std::uint32_t lanes = 0;
  for (const Quads& copy : copies) lanes |= copy.drawn;
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    for (const Quads& copy : copies) {
      if ((copy.drawn >> lane & 1) != 0) visit(copy, lane);
    }
  }
}

HWY_FLATTEN void count_quads(const MeshJob& job, std::vector<QuadRun>& runs) {
  runs.clear();
  const auto add = [&](bool is_nearest, std::size_t quads) {
    const Filter filter = is_nearest ? Filter::nearest : Filter::smooth;
    if (quads > 0 && (runs.empty() || runs.back().filter != filter)) runs.push_back({filter, 0});
    if (quads > 0) runs.back().quads += quads;
  };
  place_quads<false>(job, [&](std::span<const Quads> copies, std::uint32_t nearest) HWY_ATTR {
    if (nearest != 0 && nearest != (1U << lane_count) - 1)
      return for_each_quad(copies,
                           [&](const Quads& /*copy*/, int lane) { add((nearest >> lane & 1) != 0, 1); });
    std::size_t quads = 0;
    for (const Quads& copy : copies) quads += hwy::PopCount(copy.drawn);
    add(nearest != 0, quads);
  });
}

template <int Rows, bool BypassesCache>
HWY_INLINE Row* copy_out(std::span<const Quads> copies, Row* to) {
  for_each_quad(copies, [&](const Quads& copy, int lane) HWY_ATTR {
    constexpr hn::Full128<float> four;
    for (int row = 0; row < Rows; ++row, ++to) {
      const auto numbers = hn::Load(four, copy.rows[row][lane].data());
      BypassesCache ? hn::Stream(numbers, four, to->data()) : hn::Store(numbers, four, to->data());
    }
  });
  return to;
}

HWY_FLATTEN void write_quads(const MeshJob& job, Row* to) {
  place_quads<true>(job, [&](std::span<const Quads> copies, std::uint32_t /*nearest*/) HWY_ATTR {
    constexpr int floats_rows = Quads::float_color_rows, bytes_rows = Quads::byte_color_rows;
    if (job.float_colors) {
      to = job.bypasses_cache ? copy_out<floats_rows, true>(copies, to)
                              : copy_out<floats_rows, false>(copies, to);
    } else {
      to = job.bypasses_cache ? copy_out<bytes_rows, true>(copies, to)
                              : copy_out<bytes_rows, false>(copies, to);
    }
  });
  hwy::FlushStream();
}

constexpr Meshing meshing{draw_shape, count_quads, write_quads};

}  // namespace
}  // namespace sparkjit::drawing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const sparkjit::drawing::Meshing& sparkjit::drawing::Meshing::on(Isa isa) {
  return SPARKJIT_FOR_ISA(isa, meshing);
}
#endif
