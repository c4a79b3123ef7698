#pragma once

#include "effect.hpp"
#include "json_values.hpp"

// A saved sprite takes the look of its own table in the scene as it is now.
namespace sparkjit {

/// Which table each look came from.
Json describe_looks(const Effect& scene);

class SavedLooks {
 public:
  /// From `describe_looks`.
  SavedLooks(const Json& description, const Effect& scene);
  /// Version 1 kept equal looks as one, and held only how many there were.
  SavedLooks(std::uint64_t distinct_looks, const Effect& scene);

  /// The look for a sprite that was saved with `saved`. `named` counts the scene's named sprites from 1, and
  /// is 0 for any other. `serial` is that of its key. Throws `Error` if its table cannot be told.
  std::uint32_t find(Word saved, ProgramId program, Handle named, Word serial) const;
  bool is_of_rows(Word saved) const { return matches_.contains(saved) && matches_.at(saved).rows != nullptr; }
  bool colors_may_have_changed() const { return colors_may_have_changed_; }
  /// A part of a sprite's tint that was still its look's follows that look.
  Word recolor(Word saved, std::uint32_t look, std::size_t part, Word value) const;

 private:
  struct Match {
    std::optional<std::uint32_t> look;
    Color color;  // As it was.
    /// Rows of one colour share a look, but each has the key that its place in the file gave it.
    const SpriteEntry* rows = nullptr;
    Word first_serial = 0;
  };

  void match_table(const Json& saved, const SpriteEntry* table);

  const Effect& scene_;
  std::map<Word, Match> matches_;
  bool colors_may_have_changed_ = false;
  // For version 1.
  std::vector<std::uint32_t> looks_of_named_;
  std::map<std::pair<Word, ProgramId>, std::uint32_t> by_program_;
};

}  // namespace sparkjit
