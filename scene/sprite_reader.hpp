#pragma once

#include "program_reader.hpp"
#include "reading.hpp"
#include "stage_reader.hpp"

namespace sparkjit {

/// Reads `[[sprite]]` tables. Programs may name any sprite, so all are declared before any is read.
class SpriteReader {
 public:
  SpriteReader(Loading& scene, StageReader& stage, ProgramReader& programs)
      : scene_(scene), symbols_(scene.symbols), stage_(stage), programs_(programs) {}

  void declare(Section& sprite);
  void read(Section& sprite);

 private:
  void declare_variable(const Field& variable);
  void read_box(const Field& box, std::vector<Setting>& settings);
  void read_copies(Section& sprite, SpriteEntry& entry, ScalarType scalar_type);
  void read_settings(Section& section, ScalarType scalar_type, std::vector<Setting>& settings,
                     bool is_spread = false);
  std::optional<Word> read_value(const Field& field, PropertyId id, ScalarType scalar_type);

  Loading& scene_;
  Symbols& symbols_;
  StageReader& stage_;
  ProgramReader& programs_;
  std::vector<std::uint32_t> bodies_;  // For each table, in order.
  std::size_t sprites_read_ = 0;
};

}  // namespace sparkjit
