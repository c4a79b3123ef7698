#pragma once

#include <map>
#include <memory>
#include <string>

#include "kernel_compiler.hpp"
#include "kernel_table.hpp"
#include "sparkjit/error.hpp"

// No `Isa` here is `native`.
namespace sparkjit::jit {

/// Null in a build without LLVM, and in a process that may not make executable memory.
std::unique_ptr<KernelCompiler> make_compiler(Isa isa);

/// Listings, for any instruction set whatever this processor has.
std::string llvm_text(const std::string& name, const ir::Variant& variant, Isa isa);
std::string assembly_text(const std::string& name, const ir::Variant& variant, Isa isa);

struct ObjectContents {
  std::string symbol;
  sj_kernels header;                              // Its rows are counted later.
  std::vector<Isa> instruction_sets;              // Of one architecture.
  std::map<std::uint64_t, ir::Variant> variants;  // By key.
};

/// An ELF object with each variant for each instruction set, and their table as its only symbol.
std::string object_file(const ObjectContents& contents);

std::string llvm_version();
std::string processor_name();

}  // namespace sparkjit::jit
