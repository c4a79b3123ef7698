#pragma once

#include "effect.hpp"

namespace sparkjit {

/// The kernels that a scene and its effects are likely to need: the general ones, and those that a trial run
/// of `steps`, with each effect played, asks for.
std::vector<std::shared_ptr<const Kernel>> likely_kernels(const Effect& scene, Isa isa, std::uint64_t steps,
                                                          bool with_widest);

/// With libraries of its own, which hold only what is asked of them from now on.
std::shared_ptr<const Effect> with_empty_libraries(const Effect& effect);

}  // namespace sparkjit
