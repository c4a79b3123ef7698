#include "reading.hpp"

#include <fmt/format.h>

namespace sparkjit {

std::optional<NameId> read_new_name(const Field& field, Symbols& symbols) {
  const std::optional<std::string> name = field.text();
  if (name && name->empty()) return field.expected("a name that is not empty");
  return name ? std::optional(symbols.intern(*name)) : std::nullopt;
}

std::optional<ListId> read_list(const Field& field, Symbols& symbols) {
  const std::optional<std::string> text = field.text();
  if (!text) return std::nullopt;
  const NameId name = symbols.intern(*text);
  if (std::optional<std::string> fault = symbols.fault_as_list(name)) field.fault(std::move(*fault));
  return symbols.list_of(name);
}

std::optional<Snippet> read_named_file(const Field& file, Loading& scene) {
  const std::optional<std::filesystem::path> path = file.path();
  if (!path) return std::nullopt;
  scene.effect.files.add(*path);
  try {
    return Snippet::whole(SourceFile::read(*path));
  } catch (const Error& error) {
    file.fault(error.what());
    return std::nullopt;
  }
}

void add_entry(Loading& scene, SpriteEntry entry, const Field& blame) {
  const bool had_room = scene.effect.sprite_count <= scene.effect.max_sprites;
  if (had_room) scene.effect.sprite_count += entry.count;
  if (had_room && scene.effect.sprite_count > scene.effect.max_sprites && blame) {
    blame.fault(
        fmt::format("this scene starts with more than max_sprites, which is {}", scene.effect.max_sprites));
  }
  scene.effect.sprites.push_back(std::move(entry));
}

}  // namespace sparkjit
