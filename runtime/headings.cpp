#include "headings.hpp"

#include "heading.hpp"

namespace sparkjit {
namespace {

/// Returns the bits that it changed in any lane. Without branches, so that the compiler makes vectors of it.
Word keep_moving_lanes(std::uint32_t lanes, Word* __restrict x, Word* __restrict y, auto velocity_of) {
  Word changed = 0;
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    const auto [xvel, yvel] = velocity_of(lane);
    const Word moves = has_heading(xvel, yvel) ? ~Word{0} : 0;
    const Word x_change = (x[lane] ^ bits_of(xvel)) & moves, y_change = (y[lane] ^ bits_of(yvel)) & moves;
    x[lane] ^= x_change;
    y[lane] ^= y_change;
    changed |= x_change | y_change;
  }
  return changed;
}

void record_block(Storage& storage, Block& block, PropertyId heading) {
  const std::vector<Look>& looks = storage.context.effect.stage.looks;
  const Column& look = block.columns[column::look];
  if (look.encoding == Encoding::uniform && !looks[look.base].faces_motion) return;
  const bool is_float = storage.scalar_type(block) == ScalarType::floats;
  const ColumnView xvel = block.columns[column::of(property::xvel)].view(is_float),
                   yvel = block.columns[column::of(property::yvel)].view(is_float);
  Column &x = block.columns[column::of(heading)], &y = block.columns[column::of(heading + 1)];
  const auto any_encoding = [&](std::uint32_t lane) {
    return looks[look[lane]].faces_motion ? std::pair<float, float>(xvel[lane], yvel[lane])
                                          : std::pair(0.0F, 0.0F);
  };
  const auto plain_floats = [&](std::uint32_t lane) {
    return std::pair(static_cast<const float*>(xvel.array)[lane],
                     static_cast<const float*>(yvel.array)[lane]);
  };

  Word changed = 0;
  if (look.encoding == Encoding::uniform && xvel.width + yvel.width == 0 && x.array == nullptr &&
      y.array == nullptr) {
    changed = keep_moving_lanes(1, &x.base, &y.base, any_encoding);
  } else {
    storage.blocks.widen(block, x, Encoding::wide);
    storage.blocks.widen(block, y, Encoding::wide);
    changed = look.encoding == Encoding::uniform && is_float && xvel.width + yvel.width == 8
                  ? keep_moving_lanes(block.lanes, x.words(), y.words(), plain_floats)
                  : keep_moving_lanes(block.lanes, x.words(), y.words(), any_encoding);
  }
  if (changed != 0) block.version = 0;
}

}  // namespace

void record_headings(Storage& storage, PropertyId heading) {
  for (const Group& group : storage.groups.all()) {
    for (Block* block : group.blocks) record_block(storage, *block, heading);
  }
}

}  // namespace sparkjit
