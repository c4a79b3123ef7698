#pragma once

#include <atomic>
#include <memory>

#include "evaluation_plan.hpp"
#include "hot_paths.hpp"
#include "kernel_compiler.hpp"
#include "lowering.hpp"
#include "sparkjit/options.hpp"

namespace sparkjit {

/// Worlds that agree on these can share kernels.
struct KernelTarget {
  Isa isa = Isa::sse2;
  const sj_kernels* precompiled = nullptr;

  auto operator<=>(const KernelTarget&) const = default;
};

struct CompileCosts {
  std::uint64_t kernels = 0;
  double seconds = 0;
};

/// Counts for the kernels of one effect, whichever thread compiles them.
struct CompileCounters {
  std::atomic<std::uint64_t> kernels = 0, nanoseconds = 0;
};

struct KernelQueue : ir::Queue {
  std::vector<bool> field_varies;
};

/// One variant of one part of a program: what a call of it needs and leaves, and both ways to run it.
/// Worlds and threads share it, and only its machine code comes later.
struct Kernel : std::enable_shared_from_this<Kernel> {
  Kernel(const Part& lowered, ir::Variant specialised, KernelTarget made_for,
         std::shared_ptr<CompileCounters> totals);

  /// Null until there is some.
  const MachineCode* machine_code() const {
    return has_code_.load(std::memory_order_acquire) ? &code_ : nullptr;
  }
  /// Once only.
  void set_machine_code(MachineCode code) const {
    code_ = std::move(code);
    has_code_.store(true, std::memory_order_release);
  }
  /// True for the first caller.
  bool claim_compiling() const {
    return !is_claimed_.load(std::memory_order_relaxed) && !is_claimed_.exchange(true);
  }

  const Part& part;  // It lasts as long as some world can run the kernel.
  ir::Variant variant;
  const std::vector<ir::ColumnUse>& columns = variant.columns;
  std::vector<ColumnId> written;
  std::vector<std::uint8_t> mark_varies;
  std::vector<KernelQueue> queues;
  std::uint32_t cost = 0;  // Of a vector of lanes, in rough operations.
  KernelTarget target;
  EvaluationPlan plan;
  std::shared_ptr<CompileCounters> counters;
  mutable HotPaths paths;

 private:
  mutable std::atomic<bool> has_code_ = false, is_claimed_ = false;
  mutable MachineCode code_;
};

}  // namespace sparkjit
