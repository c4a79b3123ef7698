#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace sparkjit {

/// One property of a block's sprites, as it lies in memory: 32 bits for each lane, worth
/// `base + array[lane]` with wrapping. A float column that has an array has a base of 0.
struct ColumnView {
  const void* array = nullptr;  ///< Null when every lane holds `base`.
  std::uint32_t base = 0;
  std::uint8_t width = 0;  ///< Bytes in an unsigned element: 0, 1 (only `xvel`, `yvel`, `tick`) or 4.
  bool is_float = false;

  std::uint32_t bits(std::size_t lane) const {
    if (width == 4) return base + static_cast<const std::uint32_t*>(array)[lane];
    return width == 1 ? base + static_cast<const std::uint8_t*>(array)[lane] : base;
  }
  /// Exact, whichever type the column holds.
  double operator[](std::size_t lane) const {
    return is_float ? static_cast<double>(std::bit_cast<float>(bits(lane)))
                    : static_cast<double>(static_cast<std::int32_t>(bits(lane)));
  }
};

/// Sprites that lie together in memory, in draw order. Valid until the world next changes.
struct BlockView {
  static constexpr std::uint32_t max_lanes = 8192;

  std::uint32_t lanes = 0;
  std::uint32_t live_count = 0;
  /// One bit a lane, lowest first; null when every lane is live. Dead lanes hold junk.
  const std::uint64_t* live = nullptr;
  /// Two views from one world with the same version have the same contents.
  std::uint64_t version = 0;

  ColumnView xpos, ypos, xvel, yvel, frame, tick;
  ColumnView look;          ///< Index into `Stage::looks`.
  ColumnView angle, scale;  ///< Floats. `angle` is in radians, clockwise in the picture.
  /// Floats: red, green, blue and alpha, in place of the look's colour. Empty if the scene sets none.
  std::span<const ColumnView> tint;
  /// x and y one step ago, then two steps ago, and so on, as far as `WorldOptions::trails` asks.
  /// Steps from before a sprite's birth hold the place where it was born.
  std::span<const ColumnView> past;
  /// Floats: the last velocity that it moved with, which it faces at rest. Empty unless a look
  /// `faces_motion`.
  std::span<const ColumnView> heading;

  bool is_live(std::size_t lane) const {
    return live == nullptr || (live[lane / 64] >> (lane % 64) & 1) != 0;
  }
};

}  // namespace sparkjit
