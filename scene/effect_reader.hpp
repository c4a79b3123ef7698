#pragma once

#include <map>

#include "loading.hpp"
#include "toml_reader.hpp"

namespace sparkjit {

/// The files of one load, which play one another.
struct EffectFiles {
  const Bridge& bridge;
  double rate = 0;                          // The world's.
  std::vector<std::filesystem::path> open;  // Each plays the next.
  std::map<std::filesystem::path, std::shared_ptr<const Effect>> read;
};

/// Reads a file, and those of its effects. Throws `Error` with the faults found.
std::shared_ptr<const Effect> read_file_as_effect(const std::shared_ptr<const SourceFile>& file,
                                                  EffectFiles& files, bool is_played);

/// Reads the keys that say how a file is played, and which others it plays.
class EffectReader {
 public:
  EffectReader(Loading& scene, EffectFiles& files, Diagnostics& diagnostics)
      : scene_(scene), effect_(scene.effect), files_(files), diagnostics_(diagnostics) {}

  /// Once lists, maps and sprites are declared, and before any program is checked.
  void read(Section& top, bool is_played);
  /// For a scene that is run alone, once all else is read.
  void lay_out(Section& top);

 private:
  void read_outer(const Field& field);
  void read_child(Section& section);
  std::shared_ptr<const Effect> load(const Field& file);

  Loading& scene_;
  Effect& effect_;
  EffectFiles& files_;
  Diagnostics& diagnostics_;
};

}  // namespace sparkjit
