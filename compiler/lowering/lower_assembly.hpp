#pragma once

#include "lowering.hpp"

namespace sparkjit::assembly {

std::uint32_t count_parts(const Code& code);
std::vector<Change> named_changes(const Code& code, bool of_newborns_too);
Part lower(const Catalog& catalog, const Code& code, std::uint32_t part, ScalarType scalar_type);

}  // namespace sparkjit::assembly
