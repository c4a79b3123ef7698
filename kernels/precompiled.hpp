#pragma once

// Kernels that were compiled ahead of time.

#include "kernel_table.hpp"
#include "specialise.hpp"

namespace sparkjit::aot {

/// The header that this version writes.
sj_kernels header();

/// The instruction sets that an object has code for. Throws `Error` if another version wrote it.
std::vector<Isa> instruction_sets_in(const sj_kernels& kernels);

/// A hash of what the variant computes. C++ compilers evaluate arguments in different orders, and so
/// lower one program to differently ordered instructions; the key is the same for all of them.
std::uint64_t key_of(const ir::Variant& variant);

/// Null if the object lacks it.
KernelFunction find(const sj_kernels& kernels, const ir::Variant& variant, Isa isa);

}  // namespace sparkjit::aot
