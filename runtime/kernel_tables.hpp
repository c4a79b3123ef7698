#pragma once

#include "named_sprites.hpp"

namespace sparkjit {

/// The read-only data of a wave, in the form that kernels index.
class KernelTables {
 public:
  KernelTables(const SceneData& scene, const Layout& layout, const NamedSprites& named);
  KernelTables(const KernelTables&) = delete;
  KernelTables& operator=(const KernelTables&) = delete;

  void set_input(std::uint32_t which, Word value) { inputs_[which] = value; }

  const Table* data() const { return tables_.data(); }
  const Word* operator[](std::uint32_t which) const { return tables_[which].data; }
  /// By program: the first one that sends its sprites to the same lists and programs.
  const Word* representatives() const { return representatives_.data(); }

 private:
  std::array<Word, input::count> inputs_{};
  std::vector<Word> first_operands_, operands_, representatives_;
  std::vector<Table> tables_;
};

}  // namespace sparkjit
