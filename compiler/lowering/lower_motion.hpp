#pragma once

#include "lowering.hpp"

namespace sparkjit::motion {

/// Part 0 is the program as a masked state machine, and part n is routine n - 1.
Part lower(const Catalog& catalog, const Code& code, std::uint32_t part, ScalarType scalar_type);

}  // namespace sparkjit::motion
