#pragma once

#include <cstdint>
#include <string>

#include "dice.hpp"

namespace sparkjit::test {

/// A scene with random programs, lists and schedule, whose main crowd has `count` sprites. An even seed
/// gives assembly alone. It needs the words of `random_scene_bridge`.
std::string random_scene(std::uint32_t seed, int count);

/// Puts a sprite of such a scene for each `$`, and a list for each `@`.
std::string with_names(const std::string& shape, Dice& dice);

}  // namespace sparkjit::test
