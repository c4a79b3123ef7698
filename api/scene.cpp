#include "sparkjit/scene.hpp"

#include "float_mode.hpp"
#include "scene_data.hpp"

namespace sparkjit {

Scene Scene::load(const std::filesystem::path& path) { return parse(SourceFile::read(path)->text, path); }

Scene Scene::parse(std::string text, const std::filesystem::path& path) {
  const FloatMode mode;
  return Scene(read_scene(SourceFile::from_text(std::move(text), path)));
}

const Stage& Scene::stage() const { return data_->stage; }

std::vector<Parameter> Scene::parameters() const { return {}; }

const std::vector<std::filesystem::path>& Scene::files() const { return data_->files; }

void check_file(const std::filesystem::path& path) {
  if (is_program_file(path)) {
    check_program_file(path);
  } else {
    Scene::load(path);
  }
}

}  // namespace sparkjit
