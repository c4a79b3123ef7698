#pragma once

#include "loading.hpp"
#include "toml_reader.hpp"

// What the readers of a scene's tables share.
namespace sparkjit {

/// A name that is being given to a list or a sprite.
std::optional<NameId> read_new_name(const Field& field, Symbols& symbols);
/// The name of a declared list.
std::optional<ListId> read_list(const Field& field, Symbols& symbols);
/// The text of the file that a key names, which the scene then counts among its files.
std::optional<Snippet> read_named_file(const Field& file, Loading& scene);
/// Reports `blame` if the entry takes the scene past `max_sprites`.
void add_entry(Loading& scene, SpriteEntry entry, const Field& blame);

}  // namespace sparkjit
