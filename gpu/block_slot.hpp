#pragma once

#include <bitset>

#include "frame_plan.hpp"
#include "memory.hpp"

namespace sparkjit::gpu {

/// Tells a shader where a block's columns are. As `Header` in shaders/columns.glsl.
struct BlockHeader {
  struct Column {
    std::uint32_t base, first_word, width, is_float;
  };
  std::array<Row, look_rows> shared_look;
  std::array<std::array<float, 2>, max_past_steps> camera_moves;
  std::array<Column, max_columns> columns;
};

/// The bytes of a column for some of a block's lanes. Empty if it has no array.
std::span<const std::byte> array_of(const FramePlan::Piece& piece, std::uint32_t column);

/// The part of a buffer that holds one block from frame to frame.
///
/// It has two *places* for a header, and two for each array. A change goes to one that the frame in flight
/// does not read. What was a position in the last frame is a past one in this, and stays in its place.
class BlockSlot {
 public:
  struct Shape {
    std::uint32_t arrays = 0, array_capacity = 0;

    std::uint32_t bytes() const { return 2 * (header_capacity + arrays * array_capacity); }
  };

  /// Both keep every slot a multiple of 256 bytes, the widest alignment that a device may ask of a header.
  static constexpr std::uint32_t header_capacity = 1024, least_array_capacity = 128;

  BlockSlot(std::byte* buffer, std::uint32_t offset, Shape shape)
      : buffer_(buffer), offset_(offset), shape_(shape) {}

  /// Writes what has changed. Threads may update different slots at once.
  void update(const FramePlan& frame, const FramePlan::Piece& piece);

  std::uint32_t offset() const { return offset_; }
  std::uint32_t header_offset() const { return offset_ + header_place_ * header_capacity; }
  /// By the last update.
  const std::vector<VkBufferCopy>& written() const { return written_; }

 private:
  static constexpr int most_places = 2 * max_columns;

  std::uint32_t array_offset(int place) const {
    return offset_ + 2 * header_capacity + place * shape_.array_capacity;
  }
  bool holds(std::uint32_t offset, std::uint32_t size, std::span<const std::byte> bytes) const;
  void write(std::uint32_t offset, std::span<const std::byte> bytes);
  void update_arrays(const FramePlan::Piece& piece);
  void update_header(const FramePlan& frame, const BlockPlan& block);

  std::byte* buffer_;
  std::uint32_t offset_;
  Shape shape_;
  std::optional<std::uint64_t> version_;
  std::array<std::uint32_t, 2> header_bytes_{};
  std::uint32_t header_place_ = 0;
  std::array<std::uint32_t, most_places> array_bytes_{};
  std::array<std::uint8_t, max_columns> place_of_{};  ///< By column.
  std::bitset<most_places> in_use_;
  std::vector<VkBufferCopy> written_;
};

}  // namespace sparkjit::gpu
