#pragma once

#include "storage.hpp"

namespace sparkjit {

/// Turns blocks into the runs that the world reads, and runs into blocks.
class BlockViews {
 public:
  explicit BlockViews(Storage& storage) : storage_(storage) {}

  /// Lasts until the next call.
  SpriteRun show(Block& block, std::uint32_t history, bool with_state);
  /// In no group yet.
  Block& make_block(const SpriteRun& run);
  /// For as many of the programs as fit, from `first` on.
  Block& make_block(std::span<Detached* const> programs, std::size_t first);
  /// After that block has run: updates the programs whose targets live.
  void read_back(const Block& block, std::span<Detached* const> programs);

 private:
  void export_state(const Block& block, const motion::StateLayout& layout, std::uint32_t words);
  void import_state(Block& block, const motion::StateLayout& layout, std::span<const ColumnView> state);

  Storage& storage_;
  std::uint64_t last_version_ = 0;
  std::vector<ColumnView> views_;
  std::vector<Word> transposed_, one_sprite_, converted_;
};

}  // namespace sparkjit
