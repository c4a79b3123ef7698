#pragma once

#include <memory>
#include <utility>

#include "array_pool.hpp"
#include "column_block.hpp"
#include "lane_ops.hpp"

namespace sparkjit {

/// A column whose values index a table.
struct Indices {
  const Column& column;
  Bounds bounds;
};

/// Makes blocks and moves their columns about. Threads may work on different blocks at once.
class BlockStore {
 public:
  explicit BlockStore(const LaneOps& ops) : ops_(ops) {}

  const LaneOps& ops() const { return ops_; }

  /// Has no lanes yet, and `width` columns of zeros.
  Block& make(std::size_t width, std::uint32_t capacity);
  void recycle(Block& block);

  void set_uniform(Column& column, Word value) {
    if (column.array != nullptr) pool_.release(column.array);
    column = {.base = value};
  }
  /// Gives a uniform column an array to be filled.
  Word* add_array(const Block& block, Column& column, Encoding encoding = Encoding::wide);
  /// Copies the block's lanes from `source`, which may be anywhere.
  void assign(const Block& block, Column& column, const ColumnView& source);
  /// To a wider encoding, keeping the values.
  void widen(const Block& block, Column& column, Encoding encoding);
  void set(Block& block, ColumnId id, std::uint32_t lane, Word value) {
    if (block.columns[id][lane] == value) return;
    block.touch();
    fill_lane(block, id, lane, value);
  }
  /// Its columns hold junk until each is given to `fill_lane`.
  std::uint32_t add_lane(Block& block) {
    if (block.lanes == block.capacity) reserve(block, block.lanes + 1);
    block.add_lanes(1);
    return block.lanes - 1;
  }
  void fill_lane(Block& block, ColumnId id, std::uint32_t lane, Word value) {
    Column& column = block.columns[id];
    if (column.encoding == Encoding::uniform && (block.lanes == 1 || column.base == value)) {
      column.base = value;
      return;
    }
    if (column.encoding == Encoding::narrow && value - column.base <= UINT8_MAX) {
      static_cast<std::uint8_t*>(column.array)[lane] = value - column.base;
      return;
    }
    if (column.encoding != Encoding::wide) {
      widen(block, column, Encoding::wide);
      block.kernel = nullptr;
    }
    column.words()[lane] = value - column.base;
  }
  /// For a block of one lane. The column keeps its encoding, so the block keeps its kernel.
  static void set_only_lane(Column& column, Word value) {
    column.base = column.encoding == Encoding::wide ? 0 : value;
    if (column.encoding == Encoding::wide) *column.words() = value;
    if (column.encoding == Encoding::narrow) *static_cast<std::uint8_t*>(column.array) = 0;
  }
  /// Drops the columns from `first` on, and adds zeros up to `width`.
  void reset_columns(Block& block, std::size_t first, std::size_t width);
  /// Replaces each value by `change` of it.
  void map(const Block& block, Column& column, auto change) {
    if (column.encoding == Encoding::uniform) return set_uniform(column, change(column.base));
    widen(block, column, Encoding::wide);
    const Word base = std::exchange(column.base, 0);
    for (Word& value : std::span(column.words(), block.lanes)) value = change(base + value);
  }
  void convert(const Block& block, Column& column, ScalarType to);
  /// Stores a wide column of integers in a byte a lane if its range allows, or once if it is all one value.
  void narrow(const Block& block, Column& column);

  /// Stores a column in a byte a lane that counts from `base`, and returns true, if all its values allow.
  bool narrow_from(const Block& block, Column& column, Word base);

  Indices indices(const Block& block, const Column& column) const {
    const auto only = static_cast<std::int32_t>(column.base);
    return {column, column.encoding == Encoding::uniform ? Bounds{only, only}
                                                         : ops_.bounds(column.words(), block.lanes)};
  }
  /// Sets `column`, which is not that of `indices`, to entries of `table`.
  void look_up(const Block& block, Column& column, const Word* table, const Indices& indices) {
    set_uniform(column, table[indices.bounds.low]);
    if (indices.bounds.low != indices.bounds.high) gather(block, column, table, indices);
  }

  /// Copies live lanes of `from` after those of `to`, which has the same columns.
  void append(Block& to, Block& from, const Lanes& lanes);
  /// Moves live lanes to a new block that is in no group.
  Block& split_off(Block& from, const Lanes& lanes);
  void close_holes(Block& block);

 private:
  void gather(const Block& block, Column& column, const Word* table, const Indices& indices);
  void reserve(Block& block, std::uint32_t lanes);
  void compress(const Column& to, std::uint32_t at, const Column& from, const Lanes& lanes) const;

  const LaneOps& ops_;
  ArrayPool pool_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<Block*> spare_;
  tbb::spin_mutex mutex_;
};

}  // namespace sparkjit
