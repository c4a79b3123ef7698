#pragma once

#include "scalar.hpp"
#include "schema.hpp"
#include "sparkjit/block.hpp"
#include "world_tables.hpp"

// What generated code and the runtime agree on. It is plain data, so kernels link against nothing.
namespace sparkjit {

/// Each lane is worth `base + array[lane]`. Arrays are padded, so a kernel works on whole vectors.
struct Column {
  void* array = nullptr;
  Word base = 0;
  Encoding encoding = Encoding::uniform;

  ColumnView view(bool is_float = false) const {
    return {array, base, static_cast<std::uint8_t>(encoding), is_float};
  }
  Word operator[](std::size_t lane) const { return view().bits(lane); }
  Word* words() const { return static_cast<Word*>(array); }
};

inline constexpr std::uint32_t max_lanes = BlockView::max_lanes;
inline constexpr std::uint32_t widest_round =
    4 * widest_vector;  // The most lanes that a kernel takes at once.
inline constexpr std::uint32_t mask_words = max_lanes / 64;

/// For each mask of eight lanes, the lanes that are in it, moved to the front.
inline constexpr auto compressing_shuffles = [] {
  std::array<std::array<std::uint8_t, 8>, 256> shuffles{};
  for (unsigned mask = 0; mask < shuffles.size(); ++mask) {
    for (unsigned lane = 0, next = 0; lane < 8; ++lane) {
      if ((mask >> lane & 1) != 0) shuffles[mask][next++] = lane;
    }
  }
  return shuffles;
}();

/// Read-only data that kernels index. An index past `last` reads `last`, so junk lanes are harmless.
struct Table {
  const Word* data = nullptr;
  Word last = 0;
};

/// Named sprites that programs can see have a row in the `status` and `seen` tables; row 0 is dead.
namespace table {
enum : std::uint32_t {
  inputs,         // By `input`.
  first_operand,  // By program: where its operands start in the next table.
  operand_names,
  row_of_name,  // By scoped name.
  first_of_world,
  first_seen = first_of_world + world_table::count,  // By row, one table for each column, as the wave began.
};

constexpr std::uint32_t seen(ColumnId id) { return first_seen + id; }
/// No one sees a key, so its table says instead that the row is dead (0), or holds floats (odd).
inline constexpr std::uint32_t status = seen(column::key);
}  // namespace table

namespace input {
enum : std::uint32_t {
  wave_salt,
  own_rows,  // From a sprite's row to the row that shows it as its own run left it.
  count,
};
}  // namespace input

/// Rows that a kernel hands to the runtime, such as births. Field `f` starts at `data + f * capacity`;
/// a field that is the same in every row is stored once.
struct QueueBuffer {
  Word* data = nullptr;
  std::uint32_t count = 0;
  std::uint32_t capacity = 0;
  /// Called inside loops when less than a vector of room is left.
  void (*grow)(QueueBuffer* queue) = nullptr;
  void* owner = nullptr;
};

struct KernelCall {
  Column* columns = nullptr;
  const std::uint64_t* live = nullptr;
  const Table* tables = nullptr;
  /// `mask_words` for each mark. A mark that is the same in every lane sets only its first word, to 0 or 1.
  std::uint64_t* marks = nullptr;
  QueueBuffer* queues = nullptr;
  std::uint32_t lanes = 0;
  /// Asks the world about the lanes of one vector whose bits are set.
  void (*ask)(const KernelCall* call, std::uint32_t site, std::uint32_t bits, CallRow* rows) = nullptr;
  const Word* parameters = nullptr;
  /// 1 only if every live lane has had a run of this part, and neither the host nor another sprite has
  /// changed it since.
  Word is_unchanged = 0;
};

using KernelFunction = void (*)(const KernelCall*);

}  // namespace sparkjit
