#pragma once

#include <filesystem>

namespace sparkjit::bench {

inline constexpr int effect_count = 30;

/// Writes that many effects, no two with the same programs, and returns the scene that lists them as "fx0",
/// "fx1" and so on. Each lasts about 2.5 s, with about 32 sprites.
std::filesystem::path write_effect_files(const std::filesystem::path& folder);

}  // namespace sparkjit::bench
