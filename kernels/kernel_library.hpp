#pragma once

#include "part_kernels.hpp"

namespace sparkjit {

/// The kernels of an effect's programs, which all of its worlds share. Threads may use it at once.
class KernelLibrary {
 public:
  /// Lowers the part if no world has. `catalog` has the effect's own code and schema.
  std::shared_ptr<PartKernels> find(const Catalog& catalog, PartId id, KernelTarget target);
  /// For a part that the library does not hold, but whose compiling it counts.
  std::shared_ptr<PartKernels> make(const Catalog& catalog, PartId id, KernelTarget target) const {
    return std::make_shared<PartKernels>(catalog, id, target, counters_);
  }
  std::vector<std::shared_ptr<const Kernel>> all(KernelTarget target) const;
  CompileCosts costs() const {
    return {counters_->kernels, 1e-9 * static_cast<double>(counters_->nanoseconds)};
  }

 private:
  mutable std::mutex mutex_;
  std::map<std::tuple<KernelTarget, CodeId, std::uint32_t, ScalarType>, std::shared_ptr<PartKernels>> parts_;
  std::shared_ptr<CompileCounters> counters_ = std::make_shared<CompileCounters>();
};

}  // namespace sparkjit
