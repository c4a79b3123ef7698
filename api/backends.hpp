#pragma once

#include "engine.hpp"

namespace sparkjit {

/// Those that this processor has, the best last.
std::vector<Isa> instruction_sets();
/// Turns `native` into the best of them.
Isa resolve(Isa isa);

/// These two throw `Error` if this processor, or the object of kernels, lacks the instruction set.
Isa resolve(const WorldOptions& options);
BackendMaker backend_maker(WorldOptions options);

}  // namespace sparkjit
