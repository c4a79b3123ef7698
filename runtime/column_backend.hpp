#pragma once

#include "backend.hpp"
#include "kernel_cache.hpp"

namespace sparkjit {

/// The back end that runs compiled kernels over columns. `options.isa` is not `native`.
std::unique_ptr<Backend> make_column_backend(const SceneData& scene, Outside& outside,
                                             const WorldOptions& options,
                                             std::unique_ptr<KernelCompiler> compiler);

}  // namespace sparkjit
