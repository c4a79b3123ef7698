#pragma once

#include "effect.hpp"

// Each throws `Error` with the faults found.
namespace sparkjit {

/// A scene to be run alone.
std::shared_ptr<const Effect> read_scene(const std::shared_ptr<const SourceFile>& file, const Bridge& bridge);

/// An effect to be played in a world of that scene.
std::shared_ptr<const Effect> read_effect(const std::filesystem::path& path, const Effect& scene);

/// Goes by the ending of its name.
bool is_program_file(const std::filesystem::path& path);

/// Checks a program file that has no scene.
void check_program_file(const std::filesystem::path& path);

}  // namespace sparkjit
