#pragma once

#include "engine.hpp"

// A whole world as bytes. docs/saving.md has the format.
namespace sparkjit {

/// `original` is the scene before the world added anything to it.
std::string save_world(Engine& engine, const SceneData& original);
/// Into an engine that has not been started. Throws `Error` for bytes that are damaged or of another scene.
void restore_world(Engine& engine, std::string_view bytes);

}  // namespace sparkjit
