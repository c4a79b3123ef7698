#pragma once

#include "ir.hpp"

namespace sparkjit::ir {

/// Finds whole numbers that each run would work out again from columns that it never changes, such as a
/// wait's steps. It keeps up to `count` of them in the columns from `first` on, and works them out only when
/// the block has changed.
Function keep_invariants(const Function& function, ColumnId first, std::uint32_t count);

}  // namespace sparkjit::ir
