#pragma once

#include "engine.hpp"

namespace sparkjit {

/// Those that this processor has, the best last.
std::vector<Isa> instruction_sets();
/// Turns `native` into the best of them.
Isa resolve(Isa isa);

/// Throws `Error` if this processor lacks the instruction set.
BackendMaker backend_maker(WorldOptions options);

}  // namespace sparkjit
