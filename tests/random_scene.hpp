#pragma once

#include <cstdint>
#include <string>

namespace sparkjit::test {

/// A scene with random programs, lists and schedule, whose main crowd has `count` sprites.
std::string random_scene(std::uint32_t seed, int count);

}  // namespace sparkjit::test
