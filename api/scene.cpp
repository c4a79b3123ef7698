#include "sparkjit/scene.hpp"

#include "effect.hpp"
#include "float_mode.hpp"
#include "scene_reader.hpp"

namespace sparkjit {

Scene Scene::load(const std::filesystem::path& path, const Bridge& bridge) {
  return parse(SourceFile::read(path)->text, path, bridge);
}

Scene Scene::parse(std::string text, const std::filesystem::path& path, const Bridge& bridge) {
  const FloatMode mode;
  return Scene(read_scene(SourceFile::from_text(std::move(text), path), bridge));
}

const Stage& Scene::stage() const { return data_->stage; }

std::vector<Parameter> Scene::parameters() const {
  std::vector<Parameter> numbers;
  for (const auto& [name, value] : data_->parameters) {
    if (std::holds_alternative<float>(value))
      numbers.push_back({data_->catalog.symbols.spelling(name), value.number()});
  }
  return numbers;
}

const std::vector<std::filesystem::path>& Scene::files() const { return data_->files.in_order(); }

void check_file(const std::filesystem::path& path) {
  const FloatMode mode;
  if (is_program_file(path)) {
    check_program_file(path);
  } else {
    Scene::load(path);
  }
}

}  // namespace sparkjit
