#pragma once

#include <memory>
#include <string>

#include "kernel_cache.hpp"
#include "sparkjit/options.hpp"

// No `Isa` here is `native`.
namespace sparkjit::jit {

std::unique_ptr<KernelCompiler> make_compiler(Isa isa);

/// Listings, for any instruction set whatever this processor has.
std::string llvm_text(const std::string& name, const ir::Variant& variant, Isa isa);
std::string assembly_text(const std::string& name, const ir::Variant& variant, Isa isa);

std::string llvm_version();
std::string processor_name();

}  // namespace sparkjit::jit
