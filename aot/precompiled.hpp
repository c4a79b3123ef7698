#pragma once

#include "kernel_cache.hpp"
#include "kernel_table.hpp"

namespace sparkjit::aot {

/// The instruction sets that an object has code for. Throws `Error` if another version wrote it.
std::vector<Isa> instruction_sets_in(const sj_kernels& kernels);

/// Looks kernels up in an object. Throws `Error` unless it has those of every program of the scene.
std::unique_ptr<KernelCompiler> make_finder(const sj_kernels& kernels, Isa isa, const SceneData& scene);

}  // namespace sparkjit::aot
