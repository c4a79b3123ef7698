#pragma once

#include "loading.hpp"
#include "toml_reader.hpp"

namespace sparkjit {

/// Reads the programs of a scene, each text once.
class ProgramReader {
 public:
  ProgramReader(Loading& scene, Diagnostics& diagnostics) : scene_(scene), diagnostics_(diagnostics) {}

  /// From a `[[motion]]`. Its programs are checked by `check_modules`, once the sprites are declared.
  void declare_module(Section& module);
  void check_modules();
  /// From a `[[sprite]]`; 0 if it has no program.
  ProgramId read_sprite_program(Section& sprite, std::uint32_t body);
  /// Whether the sprite's program is in assembly, even if it has faults.
  static bool has_assembly(Section& sprite);

 private:
  Loading& scene_;
  Diagnostics& diagnostics_;
  std::set<std::string> module_names_;
  std::vector<std::vector<motion::Datum>> module_forms_;
  std::map<std::tuple<bool, std::uint32_t, std::string>, ProgramId> by_text_;
};

}  // namespace sparkjit
