#include "kernel_library.hpp"

namespace sparkjit {

std::shared_ptr<PartKernels> KernelLibrary::find(const Catalog& catalog, PartId id, KernelTarget target) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<PartKernels>& part = parts_[{target, id.code, id.part, id.scalar_type}];
  if (!part) part = make(catalog, id, target);
  return part;
}

std::vector<std::shared_ptr<const Kernel>> KernelLibrary::all(KernelTarget target) const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<const Kernel>> kernels;
  for (const auto& [key, part] : parts_) {
    if (part && std::get<KernelTarget>(key) == target)
      std::ranges::copy(part->all(), std::back_inserter(kernels));
  }
  return kernels;
}

}  // namespace sparkjit
