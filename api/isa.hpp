#pragma once

#include "sparkjit/options.hpp"

namespace sparkjit {

/// Turns `native` into the best instruction set that this processor has.
Isa resolve(Isa isa);

/// As `resolve`, but throws `Error` if this processor lacks the set.
Isa resolve_for_running(Isa isa);

}  // namespace sparkjit
