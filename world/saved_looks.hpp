#pragma once

#include "json_values.hpp"
#include "scene_data.hpp"

// A saved sprite takes the look of its own table in the scene as it is now.
namespace sparkjit {

/// Which table, and which row of it, each look came from.
Json describe_looks(const SceneData& scene);

class SavedLooks {
 public:
  /// From `describe_looks`.
  SavedLooks(const Json& description, const SceneData& scene);
  /// Version 1 kept equal looks as one, and held only how many there were.
  SavedLooks(std::uint64_t distinct_looks, const SceneData& scene);

  /// The look for a sprite that was saved with `saved`. `named` counts the scene's named sprites from 1, and
  /// is 0 for any other. Throws `Error` if its table cannot be told.
  std::uint32_t find(Word saved, ProgramId program, Handle named) const;

  bool any_color_has_changed() const { return any_color_has_changed_; }
  /// A part of a sprite's tint that was still its look's follows that look.
  Word recolor(Word saved, std::size_t part, Word value) const;

 private:
  struct Match {
    std::optional<std::uint32_t> look;
    Color color;  // As it was.
  };

  void match(Word saved, std::optional<std::uint32_t> look, Word color);

  const SceneData& scene_;
  std::map<Word, Match> matches_;
  bool any_color_has_changed_ = false;
  // For version 1.
  std::vector<std::uint32_t> looks_of_named_;
  std::map<std::pair<Word, ProgramId>, std::uint32_t> by_program_;
};

}  // namespace sparkjit
