#pragma once

#include <oneapi/tbb/spin_mutex.h>

#include "named_sprites.hpp"

namespace sparkjit {

/// The read-only data of a wave, in the form that kernels index.
class KernelTables {
 public:
  KernelTables(const Catalog& catalog, const Schema& schema, const NamedSprites& named,
               const Environment& environment);
  KernelTables(const KernelTables&) = delete;
  KernelTables& operator=(const KernelTables&) = delete;

  /// After programs were added, or sprites watched.
  void invalidate() { is_stale_ = true; }
  void forget_programs();

  void begin_wave(Word salt) {
    if (is_stale_) sync();
    inputs_[input::wave_salt] = salt;
    for (std::uint32_t id = 0; id < world_table::count; ++id)
      tables_[table::first_of_world + id] = view(environment_.tables[id]);
  }

  const Table* data() const { return tables_.data(); }
  const Word* operator[](std::uint32_t which) const { return tables_[which].data; }
  /// Without instances, by program: the row of the sprite that is its operand `n`. Threads may call this at
  /// once.
  const Word* rows_of_operand(std::uint32_t n);
  /// By program: the first one that sends its sprites to the same lists and programs.
  const Word* representatives() const { return representatives_.data(); }

 private:
  /// Waits for a wave, by when the sprites that new programs name are watched.
  void sync();
  static Table view(const std::vector<Word>& words) {
    return {words.data(), static_cast<Word>(words.size() - 1)};
  }

  const Catalog& catalog_;
  const NamedSprites& named_;
  const Environment& environment_;
  std::array<Word, input::count> inputs_{};
  // Each ends with a vector of zeros.
  std::vector<Word> first_operands_, operand_names_, representatives_;
  std::map<std::vector<Word>, ProgramId> first_with_routes_;
  std::map<std::uint32_t, std::vector<Word>> rows_by_operand_;
  tbb::spin_mutex mutex_;
  std::vector<Table> tables_;
  bool is_stale_ = true;
};

}  // namespace sparkjit
