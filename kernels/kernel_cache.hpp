#pragma once

#include "compile_thread.hpp"
#include "kernel_library.hpp"

namespace sparkjit {

/// How a world runs kernels.
struct KernelPolicy {
  KernelTarget target;
  BackendKind backend = BackendKind::jit;
  CompilerMaker make_compiler = nullptr;
  /// With `BackendKind::compiled`: how many calls each thread evaluates first.
  std::uint64_t evaluated_calls = 0;
  bool any_path_is_hot = false;

  /// The machine code to call, or null to evaluate.
  const MachineCode* machine_code(const Kernel& kernel) const {
    if (backend == BackendKind::evaluator) return nullptr;
    const MachineCode* const code = kernel.machine_code();
    return code != nullptr ? code : obtain(kernel);
  }

 private:
  const MachineCode* obtain(const Kernel& kernel) const;
};

/// One back end's kernels: those of its effect's library, and its own for what the host has added. Threads
/// may share it.
class KernelCache {
 public:
  /// `original` is what the library's programs were checked against.
  KernelCache(const Catalog& catalog, const Catalog& original, KernelLibrary& library, KernelTarget target);

  /// Lowers a code and makes its variants for small blocks, so that no step need.
  void prepare(CodeId code);
  const std::vector<ColumnId>& byte_columns(PartId id);
  /// A kernel whose columns are at least as wide as these.
  const Kernel& kernel(PartId id, std::span<const Column> columns, std::uint32_t lanes);
  /// One that needs no compiling, or null. A restored block is stored more simply than the one that was
  /// saved.
  const Kernel* compiled_kernel(PartId id, std::span<const Column> columns, std::uint32_t lanes);
  void renumber(const Renumbering& ids) { ids.rearrange(entries_); }

 private:
  struct Entry {
    std::shared_ptr<PartKernels> kernels;
    /// The last choices, the latest first. Newborns mostly come in the encodings that earlier ones did.
    struct Choice {
      std::vector<Encoding> encodings;
      int size_class = 0;
      const Kernel* kernel = nullptr;
    };
    std::array<Choice, 4> recent;
  };

  Entry& entry(PartId id);

  const Catalog& catalog_;
  KernelLibrary& library_;
  KernelTarget target_;
  CodeId shared_codes_;
  std::vector<std::vector<Entry>> entries_;  // By code, then part and scalar type.
  std::mutex mutex_;
};

}  // namespace sparkjit
