#pragma once

#include <filesystem>

#include "limits.hpp"
#include "programs.hpp"
#include "sparkjit/stage.hpp"

namespace sparkjit {

/// A property's value, in the type that the sprite holds it in.
struct Setting {
  PropertyId property = 0;
  Word value = 0;
};

struct Row {
  std::uint32_t look = 0;
  std::vector<Setting> settings;
};

/// One `[[sprite]]`.
struct SpriteEntry {
  NameId name = 0;
  ProgramId program = 0;
  std::vector<ListId> lists;  // Sorted, with no repeats.
  std::uint32_t count = 1;
  Row shared;
  std::vector<Row> rows;  // Empty, or one for each copy.
  std::vector<Setting> spread;
};

/// One entry of `each_step`.
struct Call {
  NameId single = 0;  // If 0, the call runs `list`.
  ListId list = 0;
  std::uint32_t period = 1;
  std::vector<std::uint32_t> on{0};  // Sorted.
  Place place;                       // Of the name of what it runs.
};

struct SceneData {
  std::vector<std::filesystem::path> files;
  Stage stage;
  std::uint64_t seed = 0;
  std::uint32_t max_sprites = limits::default_sprites;
  Symbols symbols;
  Programs programs;
  std::vector<SpriteEntry> sprites;
  std::vector<Call> each_step;
};

/// Throws `Error` with the faults found.
std::shared_ptr<const SceneData> read_scene(const std::shared_ptr<const SourceFile>& file);

/// Goes by the ending of its name.
bool is_program_file(const std::filesystem::path& path);
/// Checks a program file that has no scene. Throws `Error` with the faults found.
void check_program_file(const std::filesystem::path& path);

}  // namespace sparkjit
