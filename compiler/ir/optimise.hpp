#pragma once

#include "ir.hpp"

// Passes over a function that has been specialised. None changes a result.
namespace sparkjit::ir {

/// Removes the comparisons that ranges decide, and with them clamps that cannot act. `encodings` is by
/// column.
Function simplify_by_ranges(const Function& function, std::span<const Encoding> encodings);

/// Removes the choices that are already made where their result counts: by the select that takes it, or by a
/// skip that a whole block enters. Each skip that is left must from then on be obeyed.
Function simplify_by_conditions(const Function& function);

/// Where lanes take one of two values that are worked out alike, as two waits are, it chooses between their
/// inputs instead, and does the work once.
Function share_alike_arms(const Function& function);

/// For a function whose one mark destroys its lanes: removes the choices that only keep a destroyed lane's
/// floats.
Function forget_destroyed_lanes(const Function& function);

/// Before each store to a column of bytes that might not fit, tells the runtime of the lanes in which it does
/// not.
Function check_narrow_stores(const Function& function, std::span<const Encoding> encodings);

}  // namespace sparkjit::ir
