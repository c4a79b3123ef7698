#pragma once

#include "backend.hpp"

namespace sparkjit {

/// The reference back end: one struct for each sprite, and one instruction at a time. It shares the
/// readers and the definitions of the random hash with the JIT, and nothing below them.
std::unique_ptr<Backend> make_interpreter(const SceneData& scene, Trails trails);

}  // namespace sparkjit
