#pragma once

#include <unordered_map>

#include "scene_data.hpp"
#include "toml_reader.hpp"

namespace sparkjit {

/// Reads the programs of a scene, each text and file once.
class ProgramReader {
 public:
  ProgramReader(SceneData& scene, Diagnostics& diagnostics) : scene_(scene), diagnostics_(diagnostics) {}

  /// From a `[[sprite]]`; 0 if it has no program.
  ProgramId read_sprite_program(Section& sprite);
  /// Throws `Error` if the file cannot be read, or its ending names no language.
  ProgramId read_file(const std::filesystem::path& path);

 private:
  ProgramId read_assembly(Snippet snippet);

  SceneData& scene_;
  Diagnostics& diagnostics_;
  std::unordered_map<std::string, ProgramId> by_text_;
  std::unordered_map<std::string, ProgramId> by_path_;
};

}  // namespace sparkjit
