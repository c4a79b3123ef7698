#include "block_slot.hpp"

#include <algorithm>
#include <cstring>

#include "frames.hpp"

namespace sparkjit::gpu {

static_assert(frames_in_flight == 2, "each part needs a place for each frame in flight");
static_assert(sizeof(BlockHeader) <= BlockSlot::header_capacity);

std::span<const std::byte> array_of(const FramePlan::Piece& piece, std::uint32_t column) {
  const std::size_t lanes = piece.end - piece.first;
  if (column == column_live && piece.block->live != nullptr)
    return std::as_bytes(std::span(piece.block->live + piece.first / 64, (lanes + 63) / 64));
  const ColumnView& view = piece.block->columns[column];
  return {static_cast<const std::byte*>(view.array) + piece.first * view.width, lanes * view.width};
}

// Comparing is nearly free for a column that moves, because it stops at the first difference.
bool BlockSlot::holds(std::uint32_t offset, std::uint32_t size, std::span<const std::byte> bytes) const {
  return bytes.size() <= size && std::memcmp(buffer_ + offset, bytes.data(), bytes.size()) == 0;
}

void BlockSlot::write(std::uint32_t offset, std::span<const std::byte> bytes) {
  std::memcpy(buffer_ + offset, bytes.data(), bytes.size());
  written_.push_back({offset, offset, bytes.size()});
}

void BlockSlot::update(const FramePlan& frame, const FramePlan::Piece& piece) {
  written_.clear();
  if (std::exchange(version_, piece.block->version) != piece.block->version) update_arrays(piece);
  update_header(frame, *piece.block);
}

void BlockSlot::update_arrays(const FramePlan::Piece& piece) {
  const std::array before = place_of_;
  const std::bitset in_flight = std::exchange(in_use_, {});
  for (std::uint32_t column = 0; column < piece.block->column_count; ++column) {
    const std::span<const std::byte> bytes = array_of(piece, column);
    if (bytes.empty()) continue;
    const auto is_there = [&](int place) {
      return (in_flight[place] || in_use_[place]) && holds(array_offset(place), array_bytes_[place], bytes);
    };
    const std::uint32_t newer = column < column_past       ? column
                                : column < column_past + 2 ? column - column_past
                                                           : column - 2;
    int place = before[newer];
    bool is_sent = is_there(place);
    if (!is_sent && newer != column) {
      place = before[column];
      is_sent = is_there(place);
    }
    if (!is_sent) {
      for (place = 0; in_flight[place] || in_use_[place];) ++place;
      array_bytes_[place] = bytes.size();
      write(array_offset(place), bytes);
    }
    place_of_[column] = place;
    in_use_[place] = true;
  }
}

void BlockSlot::update_header(const FramePlan& frame, const BlockPlan& block) {
  BlockHeader header{};
  if (const ColumnView& look = block.columns[column_look]; look.width == 0)
    std::copy_n(&frame.stage->table[look.base * look_rows], look_rows, header.shared_look.begin());
  std::copy_n(frame.camera_moves.begin(), block.variant.past_steps, header.camera_moves.begin());
  for (std::uint32_t column = 0; column < block.column_count; ++column) {
    const ColumnView& view = block.columns[column];
    header.columns[column] = {view.base, array_offset(place_of_[column]) / 4, view.width,
                              view.is_float ? 1U : 0U};
    // A shader may read a word of a column that has no array, and masks all of it away.
    if (view.width == 0 && (column != column_live || block.live == nullptr))
      header.columns[column].first_word = offset_ / 4;
  }
  const auto bytes =
      std::as_bytes(std::span(&header, 1))
          .first(offsetof(BlockHeader, columns) + block.column_count * sizeof(BlockHeader::Column));
  const auto is_there = [&] { return holds(header_offset(), header_bytes_[header_place_], bytes); };
  if (is_there()) return;
  header_place_ ^= 1;
  if (is_there()) return;  // The header of a moving block may only go to and fro.
  header_bytes_[header_place_] = bytes.size();
  write(header_offset(), bytes);
}

}  // namespace sparkjit::gpu
