#pragma once

#include "scene_data.hpp"

namespace sparkjit {

struct Letter {
  ProgramId program;
  std::uint32_t site_index;
  const motion::Site* site;
  const Word* fields;
};

/// Sorts by program, site and then each field. The order is the same in every process, so names go by their
/// spelling, and the programs from `first_added` on by their source.
class LetterOrder {
 public:
  LetterOrder(const SceneData& scene, ProgramId first_added) : scene_(scene), first_added_(first_added) {}

  void sort(std::span<Letter> letters) { sort(letters, 0); }

 private:
  void sort(std::span<Letter> letters, std::size_t column);
  /// Turns `ranks_` from a column's words into numbers that are in their order.
  void rank(const Letter& any, std::size_t column);
  void rank_by(const std::function<bool(Word, Word)>& is_less);

  const SceneData& scene_;
  ProgramId first_added_;
  std::vector<Word> ranks_;
  std::vector<std::uint64_t> keys_;
  std::vector<Letter> sorted_;
};

}  // namespace sparkjit
