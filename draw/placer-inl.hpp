// shaders/placing.glsl on the processor, for a vector of a block's lanes at a time.

#if defined(SPARKJIT_PLACER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPARKJIT_PLACER_INL
#undef SPARKJIT_PLACER_INL
#else
#define SPARKJIT_PLACER_INL
#endif

#include <cstring>

#include "frame_plan.hpp"
#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sparkjit::drawing::HWY_NAMESPACE {
namespace {

/// Features that are not `Allowed` are compiled away.
template <std::uint32_t Allowed>
class Placer {
 public:
  HWY_INLINE Placer(const FramePlan& frame, const BlockPlan& block)
      : Placer(frame, block, frame.lists[block.list].constants) {}

  /// Of the vector that the other calls place.
  std::uint32_t first_lane = 0;

  const int features, copies, past_steps;
  const vec2 picture_size, camera_center, camera_axis;
  const float zoom, lag, coverage, shutter_steps, brightest, atlas_gutter;
  const int followers_row;

#define features (features & Allowed)
#define precise
#include "placing.glsl"
#undef precise
#undef features

 private:
  HWY_INLINE Placer(const FramePlan& frame, const BlockPlan& block, const ListConstants& list)
      : features(block.variant.features),
        copies(block.variant.copies),
        past_steps(block.variant.past_steps),
        picture_size(list.picture_size[0], list.picture_size[1]),
        camera_center(list.camera_center[0], list.camera_center[1]),
        camera_axis(list.camera_axis[0], list.camera_axis[1]),
        zoom(list.zoom),
        lag(list.lag),
        coverage(list.coverage),
        shutter_steps(list.shutter_steps),
        brightest(list.brightest),
        atlas_gutter(frame.stage->atlas.gutter),
        followers_row(list.followers_row),
        frame_(frame),
        block_(block),
        table_(frame.stage->table) {}

  /// An array may end with its block's last lane.
  static HWY_NOINLINE Int read_last_lanes(const ColumnView& column, std::uint32_t first, std::uint32_t end) {
    std::array<std::int32_t, lane_count> bits{};
    for (std::uint32_t lane = first; lane < end; ++lane) bits[lane - first] = column.bits(lane);
    return hn::LoadU(ints, bits.data());
  }

  HWY_INLINE Int read_bits(int index) const {
    const ColumnView& column = block_.columns[index];
    const Int base = static_cast<int>(column.base);
    if (column.width == 0) return base;
    if (HWY_UNLIKELY(first_lane + lane_count > block_.lanes))
      return read_last_lanes(column, first_lane, block_.lanes);
    if (column.width == 4)
      return base + hn::LoadU(ints, static_cast<const std::int32_t*>(column.array) + first_lane);
    constexpr hn::Rebind<std::uint8_t, decltype(ints)> bytes;
    return base +
           hn::PromoteTo(ints, hn::LoadU(bytes, static_cast<const std::uint8_t*>(column.array) + first_lane));
  }

  HWY_INLINE Float read(int index) const {
    const Int bits = read_bits(index);
    return block_.columns[index].is_float ? as_float(bits) : Float(bits);
  }

  HWY_INLINE Bool is_live() const {
    const std::uint64_t live =
        block_.live != nullptr ? block_.live[first_lane / 64] >> first_lane % 64 : ~0ULL;
    const std::uint64_t bits =
        live & ((1U << std::min<std::uint32_t>(block_.lanes - first_lane, lane_count)) - 1);
    return hn::LoadMaskBits(floats, reinterpret_cast<const std::uint8_t*>(&bits));
  }

  HWY_INLINE vec4 read_table(int row) const { return vec4(table_[row]); }

  HWY_INLINE vec4 read_table(Int row) const {
    // Dead lanes hold junk.
    row = clamp(row, Int(0), Int(static_cast<int>(table_.size()) - 1));
    const int first = hn::GetLane(row.v);
    if (!any_lane(!(row == first))) return read_table(first);
    Indices rows;
    rows.set(row);
    return gather_rows([&](int lane) { return table_[rows.lanes[lane]].data(); });
  }

  HWY_INLINE vec4 read_look(int row) const {
    const ColumnView& look = block_.columns[column_look];
    if (look.width == 0) return read_table(static_cast<int>(look.base) * look_rows + row);
    return read_table(read_bits(column_look) * look_rows + row);
  }

  HWY_INLINE vec2 camera_move(int steps) const {
    return {frame_.camera_moves[steps - 1][0], frame_.camera_moves[steps - 1][1]};
  }

  const FramePlan& frame_;
  const BlockPlan& block_;
  std::span<const Row> table_;
};

}  // namespace
}  // namespace sparkjit::drawing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
