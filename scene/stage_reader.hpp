#pragma once

#include <map>

#include "loading.hpp"
#include "toml_reader.hpp"

namespace sparkjit {

/// Reads the keys that say how a scene is drawn.
class StageReader {
 public:
  explicit StageReader(Loading& scene) : stage_(scene.effect.stage), files_(scene.effect.files) {}

  /// From the top of the scene.
  void read_picture(Section& scene);
  void read_post(Section& section);
  /// From `[camera]`, once the sprites are declared.
  void read_camera(Section& section, Symbols& symbols);
  /// From a `[[list]]`, but for its name.
  static ListStyle read_list_style(Section& list);
  /// From a `[[sprite]]`. Returns an index into `Stage::looks`.
  std::uint32_t read_look(Section& sprite);
  /// From one of a sprite's `rows`, which may change its look.
  std::uint32_t read_row_look(Section& row, std::uint32_t look);
  /// The equal looks of different tables stay apart, so that a saved world finds each again when one has been
  /// changed.
  std::uint32_t add(const Look& look);

 private:
  std::optional<std::uint32_t> read_image(const Field& field);

  Stage& stage_;
  FilesRead& files_;
  std::map<std::filesystem::path, std::uint32_t> image_ids_;
  std::map<std::pair<std::uint32_t, Color>, std::uint32_t> row_looks_;  // By their table's look.
};

}  // namespace sparkjit
