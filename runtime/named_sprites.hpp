#pragma once

#include "backend.hpp"
#include "column_block.hpp"

namespace sparkjit {

/// Where each sprite with a handle is stored, and how those that programs watch looked as the wave
/// began. Each of those has a row in the tables; row 0 is dead.
class NamedSprites {
 public:
  struct Location {
    Block* block = nullptr;  // Null if the sprite is dead.
    std::uint32_t lane = 0;

    Word operator[](ColumnId id) const { return block->columns[id][lane]; }
  };

  NamedSprites(const Programs& programs, const Schema& schema);

  Location operator[](Handle handle) const {
    return handle < entries_.size() ? entries_[handle].location : Location{};
  }
  bool is_watched(Handle handle) const {
    return handle != 0 && handle < entries_.size() && entries_[handle].row != 0;
  }

  /// Calls `visit(handle, lane)` for the sprites among `lanes` that have handles.
  static void for_each(const Block& block, const Lanes& lanes, auto visit) {
    for (const std::uint32_t lane : block.named_lanes) {
      if (lanes.has(lane)) visit(block.columns[column::handle][lane], lane);
    }
  }
  /// Notes where the block's sprites are, from lane `first` on. Threads may call it for known handles.
  void locate(Block& block, std::uint32_t first = 0);
  void move(Handle handle, const Location& location) { entries_[handle].location = location; }

  void watch(NameId name, Handle handle);
  /// Frees the row of a dead sprite that had no other name.
  void unwatch(NameId name) {
    if (row_of(name) != 0) free_rows_.push_back(std::exchange(row_of_name_[name], 0));
  }
  /// Forgets every sprite.
  void clear() {
    entries_.clear();
    forget_watches();
  }
  /// Frees every row, with those of dead sprites.
  void forget_watches();
  /// Between waves: shows the sprite as it is now.
  void publish(Handle handle);
  void publish_all() {
    for (Handle handle = 0; handle < entries_.size(); ++handle) publish(handle);
  }
  /// In a wave: shows a sprite that has just run to the clones that it makes.
  void publish_to_own_clones(Handle handle);

  Word row_of(NameId name) const { return name < row_of_name_.size() ? row_of_name_[name] : 0; }
  Handle handle_of(NameId name) const { return seen(column::handle)[row_of(name)]; }
  const std::vector<Word>& row_of_name() const { return row_of_name_; }
  std::uint32_t rows() const { return 2 * capacity_; }
  std::uint32_t own_rows() const { return capacity_; }
  /// The column of keys, which no one sees, holds the statuses.
  const Word* statuses() const { return seen(column::key); }
  const Word* seen(ColumnId id) const { return &table_[id * stride()]; }
  /// Whether every sprite that has been published held the same value in a column.
  bool is_alike_in_all(ColumnId id) const { return differences_[id] == 0; }
  static CodeId code_of(Word status) { return status / 2 - 1; }

 private:
  struct Entry {
    Location location;
    Word row = 0;
  };

  std::size_t stride() const { return rows() + widest_vector; }
  void write_row(std::uint32_t row, const Location& location);

  const Programs& programs_;
  ColumnId end_column_;
  std::vector<Entry> entries_;  // By handle.
  std::vector<Word> row_of_name_, free_rows_;
  std::uint32_t used_rows_ = 1, capacity_ = 8;
  std::vector<Word> table_;
  std::vector<Word> first_row_, differences_;  // By column.
};

}  // namespace sparkjit
