#pragma once

#include <filesystem>
#include <vector>

#include "timing.hpp"
#include "workloads.hpp"

namespace sparkjit::bench {

/// The JIT on one thread and on all, the evaluator, the interpreter, the peers and the memory sweep.
/// A workload with a yardstick has the JIT on that workload in place of the last two.
std::vector<Contender> workload_contenders(const Workload& workload, int size);

/// The JIT on one thread and on all, the evaluator and the interpreter.
std::vector<Contender> scene_contenders(const std::filesystem::path& path, int warm_steps);

}  // namespace sparkjit::bench
