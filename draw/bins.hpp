#pragma once

#include <memory>
#include <vector>

#include "tiles.hpp"

namespace sparkjit::drawing {

/// For each tile, the records that touch it, in the order in which they were added.
class Bins {
 public:
  /// Records of one brush that lie together. They follow it in memory.
  struct Run {
    const Run* next;
    const Row* end;
    Brush brush;

    const Row* begin() const { return reinterpret_cast<const Row*>(this) + header_rows; }
  };

  /// Empties them, and keeps their memory.
  void reset(std::size_t tiles);
  /// For the records that are added from now on.
  void set_brush(const Brush& brush);
  /// Room for one record, whose `rows` are its brush's.
  Row* add(std::uint32_t tile, int rows) {
    Cursor& cursor = cursors_[tile];
    if (cursor.next == cursor.end) [[unlikely]]
      open_run(tile);
    Row* const record = cursor.next;
    cursor.next += rows;
    return record;
  }
  /// Call this before reading them.
  void close_runs();

  const Run* first_run(std::uint32_t tile) const { return bins_[tile].first; }
  std::size_t bytes() const { return chunks_used_ * chunk_rows * sizeof(Row); }

  /// An odd number of cache lines, so that the ends of the bins do not all fall in one set of the cache.
  static constexpr std::size_t chunk_rows = 4 * 65;

 private:
  static constexpr int header_rows = 2;
  static constexpr std::size_t chunks_per_page = 64;
  static_assert(sizeof(Run) <= header_rows * sizeof(Row));

  struct Cursor {
    Row *next = nullptr, *end = nullptr;
  };
  struct Bin {
    Run *first = nullptr, *last = nullptr;
    Row* chunk_end = nullptr;
    bool is_open = false;
  };
  struct alignas(64) Page {
    /// A vector of plain records may be read from any record on.
    std::array<Row, chunks_per_page * chunk_rows + most_lanes * Brush::plain_rows> rows;
  };

  void open_run(std::uint32_t tile);

  Brush brush_;
  std::vector<Cursor> cursors_;
  std::vector<Bin> bins_;
  std::vector<std::uint32_t> open_;
  std::vector<std::unique_ptr<Page>> pages_;
  std::size_t chunks_used_ = 0;
};

}  // namespace sparkjit::drawing
