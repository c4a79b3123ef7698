#pragma once

#include "storage.hpp"

namespace sparkjit {

/// A flat copy of every group and block. Taking another into it allocates nothing once it has grown.
class BlockSnapshot final : public SpriteSnapshot {
 public:
  void take(Storage& storage);
  /// Into a storage that has no groups.
  void restore(Storage& storage) const;

 private:
  struct SavedGroup {
    CodeId code;
    std::uint32_t lists, blocks;
  };
  struct SavedBlock {
    std::uint32_t lanes, live_count, capacity, columns, history, resting_steps;
    bool alone;
  };
  struct SavedColumn {
    Word base;
    Encoding encoding;
  };

  void append(const void* bytes, std::size_t count);

  std::vector<SavedGroup> groups_;
  std::vector<ListId> lists_;
  std::vector<SavedBlock> blocks_;
  std::vector<SavedColumn> columns_;
  std::vector<std::byte> bytes_;  // For each block its live bits, then its arrays.
};

}  // namespace sparkjit
