#pragma once

#include "engine.hpp"

// A whole world as bytes. docs/saving.md has the format.
namespace sparkjit {

std::string save_world(Engine& engine);
/// Into an engine that has not been started. Throws `Error` for bytes that are damaged or of another scene.
void restore_world(Engine& engine, std::string_view bytes);

}  // namespace sparkjit
