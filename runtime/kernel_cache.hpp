#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "backend.hpp"
#include "column_block.hpp"
#include "lowering.hpp"
#include "specialise.hpp"

namespace sparkjit {

struct MachineCode {
  KernelFunction function = nullptr;
  std::shared_ptr<void> owner;  // Frees the code, and must not outlast its compiler.
  std::vector<Word> parameters;
  bool is_new = true;  // Else another kernel has the same code.
};

class KernelCompiler {
 public:
  virtual ~KernelCompiler() = default;
  /// Null if its kernels are a fixed set without this one. The cache then asks for a wider variant.
  virtual MachineCode compile(const ir::Variant& variant) = 0;
  /// Throws `Error` unless it can give a kernel for any block of the codes from `first` on.
  virtual void require(const SceneData& /*scene*/, CodeId /*first*/) const {}
};

/// Forms in which every column varies, or every one but those that index tables.
std::vector<Form> wide_forms(std::span<const ColumnId> touched, bool with_indices);

struct KernelQueue : ir::Queue {
  std::vector<bool> field_varies;
};

/// Machine code for one part of a program, and what a call of it needs and leaves.
struct Kernel {
  MachineCode machine_code;
  const Part* part = nullptr;
  std::vector<ir::ColumnUse> columns;
  std::vector<std::uint8_t> mark_varies;
  std::vector<KernelQueue> queues;
  std::uint32_t cost = 0;  // Of a vector of lanes, in rough operations.
};

/// Lowers and compiles on first use. Threads may share it.
class KernelCache {
 public:
  KernelCache(const Catalog& catalog, const Layout& layout, KernelCompiler& compiler);

  /// A kernel whose columns are at least as wide as the block's.
  const Kernel& kernel(CodeId code, std::uint32_t part, Numbers numbers, const Block& block);

  void renumber(const Renumbering& ids) { ids.rearrange(entries_); }
  const CompileCosts& costs() const { return costs_; }

 private:
  struct Entry {
    Part part;
    std::vector<ColumnId> touched;
    std::deque<Kernel> kernels;
    std::map<std::vector<Form>, const Kernel*> by_forms;
    std::vector<Form> last_forms;
    bool last_was_small = false;
    const Kernel* last_kernel = nullptr;
  };

  Entry& entry(CodeId code, std::uint32_t part, Numbers numbers);
  const Kernel& choose(Entry& found, std::uint32_t part, const Block& block);
  const Kernel* find_wide_enough(const Entry& entry) const;
  const Kernel* compile(Entry& entry, std::span<const Form> forms, bool repeats);
  const Kernel& fall_back(Entry& entry, bool repeats);

  const Catalog& catalog_;
  Layout layout_;
  KernelCompiler& compiler_;
  std::vector<std::vector<std::unique_ptr<Entry>>> entries_;  // By code, then part and numbers.
  std::vector<Form> forms_;
  CompileCosts costs_;
  std::mutex mutex_;
};

}  // namespace sparkjit
