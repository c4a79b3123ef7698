#pragma once

#include <string>
#include <vector>

#include "sparkjit/inspect.hpp"

namespace sparkjit {

/// Those that this processor has, the best last.
std::vector<Isa> instruction_sets();
/// Turns `native` into the best of them.
Isa resolve(Isa isa);
/// The same, but it throws `Error` for one that this processor lacks.
Isa resolve_to_run(Isa isa);
/// The same for drawing, in which `sse2` also needs SSSE3.
Isa resolve_for_drawing(Isa isa);

std::string names_of(const std::vector<Isa>& sets);

}  // namespace sparkjit
