#include "program_reader.hpp"

namespace sparkjit {

ProgramId ProgramReader::read_sprite_program(Section& sprite) {
  const Field program = sprite["program"], file = sprite["file"];
  if (program && file) file.fault("a sprite has one program: give 'program' or 'file'");
  if (std::optional<Snippet> snippet = program.snippet()) return read_assembly(std::move(*snippet));
  const std::optional<std::filesystem::path> path = file.path();
  try {
    return path ? read_file(*path) : 0;
  } catch (const Error& error) {
    if (diagnostics_.count() >= Diagnostics::most) throw;
    file.fault(error.what());
    return 0;
  }
}

ProgramId ProgramReader::read_file(const std::filesystem::path& path) {
  if (const auto known = by_path_.find(path); known != by_path_.end()) return known->second;
  if (!is_program_file(path)) {
    throw Error({Diagnostic{.file = path, .message = "a program's file must end in .mcp"}});
  }
  const Snippet snippet = Snippet::whole(SourceFile::read(path));
  scene_.files.push_back(path);
  return by_path_[path] = read_assembly(snippet);
}

ProgramId ProgramReader::read_assembly(Snippet snippet) {
  const auto [known, is_new] = by_text_.try_emplace(snippet.text);
  if (is_new) {
    assembly::Program program =
        assembly::read(scene_.programs.keep(std::move(snippet)), scene_.symbols, diagnostics_);
    known->second = scene_.programs.add(std::move(program.code), std::move(program.operands));
  }
  return known->second;
}

bool is_program_file(const std::filesystem::path& path) {
  return fold_case(path.extension().string()) == ".mcp";
}

void check_program_file(const std::filesystem::path& path) {
  SceneData scene;
  scene.symbols.accept_any_name();
  Diagnostics diagnostics;
  ProgramReader(scene, diagnostics).read_file(path);
  diagnostics.throw_if_any();
}

}  // namespace sparkjit
