#pragma once

#include <cstdint>
#include <string>

namespace sparkjit::test {

/// A scene with random programs, lists and schedule, whose main crowd has `count` sprites. An even seed
/// gives assembly alone. It needs the words of `random_scene_bridge`.
std::string random_scene(std::uint32_t seed, int count);

}  // namespace sparkjit::test
