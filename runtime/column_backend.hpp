#pragma once

#include "backend.hpp"
#include "kernel_cache.hpp"

namespace sparkjit {

/// Makes the back ends that run kernels over columns. Those of one world share its threads and memory.
class ColumnBackendMaker {
 public:
  /// `options.isa` is not `native`.
  ColumnBackendMaker(const WorldOptions& options, CompilerMaker make_compiler);

  std::unique_ptr<Backend> operator()(const BackendContext& context) const;

  struct Shared;

 private:
  std::shared_ptr<Shared> shared_;
};

}  // namespace sparkjit
