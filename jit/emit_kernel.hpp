#pragma once

#include <string>

#include "sparkjit/options.hpp"
#include "specialise.hpp"

namespace llvm {
class Module;
}

namespace sparkjit::jit {

/// Adds a `KernelFunction` to the module, in explicit vectors. The IR is already folded and hoisted,
/// so the result needs no optimiser, only LLVM's code generator.
void emit_kernel(llvm::Module& module, const std::string& name, const ir::Variant& variant, Isa isa);

}  // namespace sparkjit::jit
