#pragma once

#include "lowering.hpp"

namespace sparkjit::assembly {

std::uint32_t count_parts(const Code& code);
Part lower(const Symbols& symbols, const Code& code, std::uint32_t part, Numbers numbers,
           const Layout& layout);

}  // namespace sparkjit::assembly
