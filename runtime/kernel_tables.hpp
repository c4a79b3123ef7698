#pragma once

#include <unordered_set>

#include <oneapi/tbb/spin_mutex.h>

#include "named_sprites.hpp"

namespace sparkjit {

/// The read-only data of a wave, in the form that kernels index.
class KernelTables {
 public:
  KernelTables(const SceneData& scene, const Layout& layout, const NamedSprites& named,
               const Outside& outside);
  KernelTables(const KernelTables&) = delete;
  KernelTables& operator=(const KernelTables&) = delete;

  /// After programs were added, or sprites watched.
  void invalidate() { is_stale_ = true; }
  void forget_programs();
  /// After a sprite is watched under a name, which a dead one may have had.
  void note_new_row(NameId name) {
    if (operands_.contains(name)) forget_programs();
    invalidate();
  }

  void begin_wave(Word salt) {
    if (is_stale_) catch_up();
    inputs_[input::wave_salt] = salt;
    for (std::uint32_t id = 0; id < world_table::count; ++id)
      tables_[table::first_of_world + id] = view(outside_.tables[id]);
  }

  const Table* data() const { return tables_.data(); }
  const Word* operator[](std::uint32_t which) const { return tables_[which].data; }
  /// By program: the row of the sprite that is its operand `n`. Threads may call this at once.
  const Word* rows_of_operand(std::uint32_t n);
  /// By program: the first one that sends its sprites to the same lists and programs.
  const Word* representatives() const { return representatives_.data(); }

 private:
  /// Waits for a wave, by when the sprites that new programs name are watched.
  void catch_up();
  static Table view(const std::vector<Word>& words) {
    return {words.data(), static_cast<Word>(words.size() - 1)};
  }

  const SceneData& scene_;
  const NamedSprites& named_;
  const Outside& outside_;
  std::array<Word, input::count> inputs_{};
  // Each ends with a vector of zeros.
  std::vector<Word> first_operands_, operand_names_, operand_rows_, representatives_;
  std::unordered_set<NameId> operands_;
  std::map<std::vector<Word>, ProgramId> first_with_routes_;
  std::map<std::uint32_t, std::vector<Word>> rows_by_operand_;
  tbb::spin_mutex mutex_;
  std::vector<Table> tables_;
  bool is_stale_ = true;
};

}  // namespace sparkjit
