#pragma once

#include "column_block.hpp"
#include "scene_data.hpp"

namespace sparkjit {

using Handle = Word;  // 0 for a sprite without a name.

/// Where each named sprite is stored, and how those that programs name looked as the wave began.
/// Those have the lowest handles, and a handle is their row in the tables.
class NamedSprites {
 public:
  struct Location {
    Block* block = nullptr;  // Null if the sprite is dead.
    std::uint32_t lane = 0;
  };

  NamedSprites(const SceneData& scene, const Layout& layout);

  Handle handle_of(NameId name) const { return handles_[name]; }
  const Location& operator[](Handle handle) const { return locations_[handle]; }
  bool is_watched(Handle handle) const { return handle - 1 < watched_; }

  /// Calls `visit(handle, lane)` for the named sprites among `lanes`.
  static void for_each(const Block& block, const Lanes& lanes, auto visit) {
    for (const std::uint32_t lane : block.named_lanes) {
      if (lanes.has(lane)) visit(block.columns[column::handle][lane], lane);
    }
  }
  /// Notes where the block's named sprites are, from lane `first` on.
  void locate(Block& block, std::uint32_t first = 0);
  void forget(Handle handle) { locations_[handle] = {}; }

  /// Between waves: shows the sprite as it is now.
  void publish(Handle handle);
  /// In a wave: shows a sprite that has just run to the clones that it makes.
  void publish_to_own_clones(Handle handle);

  std::uint32_t rows() const { return 1 + 2 * watched_; }
  std::uint32_t own_rows() const { return watched_; }
  const Word* statuses() const { return column_at(0); }
  const Word* seen(ColumnId id) const { return column_at(id + 1); }
  static CodeId code_of(Word status) { return status / 2 - 1; }

 private:
  std::size_t stride() const { return rows() + widest_vector; }
  const Word* column_at(std::size_t index) const { return &table_[index * stride()]; }
  void write_row(std::uint32_t row, const Location& location);

  const Programs& programs_;
  ColumnId end_column_;
  std::vector<Handle> handles_;
  std::vector<Location> locations_;
  std::uint32_t watched_ = 0;
  std::vector<Word> table_;
};

}  // namespace sparkjit
