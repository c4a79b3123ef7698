#include "kernel_cache.hpp"

#include <algorithm>

namespace sparkjit {

const MachineCode* KernelPolicy::obtain(const Kernel& kernel) const {
  const bool may_compile = target.precompiled == nullptr;
  if (backend != BackendKind::compiled) {
    if (may_compile && kernel.claim_compiling())
      CompileThread::of_process().request(kernel, target.isa, make_compiler);
    return nullptr;
  }
  if (may_compile) CompileThread::of_process().compile(kernel, target.isa, make_compiler);
  if (kernel.machine_code() != nullptr) return kernel.machine_code();
  throw Error(may_compile ? "this world demands compiled kernels, but this build has no JIT or this process "
                            "may not make executable memory"
                          : "this world demands compiled kernels, but its object was compiled from a scene "
                            "without one of its programs");
}

KernelCache::KernelCache(const Catalog& catalog, const Catalog& original, KernelLibrary& library,
                         KernelTarget target)
    : catalog_(catalog),
      library_(library),
      target_(target),
      // A further property moves the columns of every program's locals.
      shared_codes_(
          catalog.schema.first_past() == original.schema.first_past() ? original.programs.code_count() : 0) {}

void KernelCache::prepare(CodeId code) {
  const Programs& programs = catalog_.programs;
  for (const PartId id : parts_of(programs, code)) {
    if (id.scalar_type != programs.scalar_type_of_code(code)) continue;
    PartKernels& kernels = *entry(id).kernels;
    for (const std::uint32_t lanes : {1, 2})
      kernels.choose(std::vector(kernels.touched().size(), Encoding::uniform), lanes);
  }
}

const std::vector<ColumnId>& KernelCache::byte_columns(PartId id) {
  const std::scoped_lock lock(mutex_);
  return entry(id).kernels->byte_columns();
}

const Kernel& KernelCache::kernel(PartId id, std::span<const Column> columns, std::uint32_t lanes) {
  const std::scoped_lock lock(mutex_);
  auto& [kernels, recent] = entry(id);
  const int size_class = lanes == 1 ? 1 : lanes < small_block ? 2 : 3;
  const auto is_stored_so = [&](ColumnId column, Encoding encoding) {
    return columns[column].encoding == encoding;
  };
  for (const Entry::Choice& choice : recent) {
    if (choice.size_class == size_class &&
        std::ranges::equal(kernels->touched(), choice.encodings, is_stored_so))
      return *choice.kernel;
  }
  std::ranges::rotate(recent, recent.end() - 1);
  Entry::Choice& choice = recent[0];
  choice.size_class = 0;
  choice.encodings.clear();
  for (const ColumnId column : kernels->touched()) choice.encodings.push_back(columns[column].encoding);
  choice.kernel = &kernels->choose(choice.encodings, lanes);
  choice.size_class = size_class;
  return *choice.kernel;
}

const Kernel* KernelCache::compiled_kernel(PartId id, std::span<const Column> columns, std::uint32_t lanes) {
  const std::scoped_lock lock(mutex_);
  const PartKernels& kernels = *entry(id).kernels;
  std::vector<Encoding> encodings;
  for (const ColumnId column : kernels.touched()) encodings.push_back(columns[column].encoding);
  return kernels.find_compiled(encodings, lanes);
}

KernelCache::Entry& KernelCache::entry(PartId id) {
  if (id.code >= entries_.size()) entries_.resize(catalog_.programs.code_count());
  std::vector<Entry>& entries = entries_[id.code];
  if (entries.empty()) entries.resize(2 * count_parts(catalog_.programs.code(id.code)));
  Entry& found = entries[2 * id.part + static_cast<std::size_t>(id.scalar_type)];
  if (!found.kernels)
    found.kernels =
        id.code < shared_codes_ ? library_.find(catalog_, id, target_) : library_.make(catalog_, id, target_);
  return found;
}

}  // namespace sparkjit
