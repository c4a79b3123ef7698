#pragma once

#include "engine.hpp"
#include "saved_looks.hpp"

// The part of a saved world that holds its sprites, as runs of columns.
namespace sparkjit {

void append_sprites(Engine& engine, std::string& bytes);

/// From the ids in a saved world to those of the world that is loading it.
struct SavedIds {
  std::vector<NameId> names;
  std::vector<ProgramId> programs;
  std::vector<PropertyId> properties;
  std::optional<SavedLooks> looks;
};

/// Checks every id, so that no file can make a back end read out of bounds.
void restore_sprites(Engine& engine, std::string_view bytes, const SavedIds& ids);

}  // namespace sparkjit
