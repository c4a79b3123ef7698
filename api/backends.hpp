#pragma once

#include "engine.hpp"
#include "processor.hpp"

namespace sparkjit {

/// These two throw `Error` if this processor, or the object of kernels, lacks the instruction set.
Isa resolve(const WorldOptions& options);
BackendMaker backend_maker(WorldOptions options);

}  // namespace sparkjit
