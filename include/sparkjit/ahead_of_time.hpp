#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sparkjit/options.hpp"
#include "sparkjit/scene.hpp"

namespace sparkjit {

struct ObjectOptions {
  /// The name of the `sj_kernels` that the object defines, for `WorldOptions::kernels`.
  std::string symbol = "sparkjit_kernels";
  /// All of one architecture. By default, every one of this processor's architecture.
  std::vector<Isa> instruction_sets;
  /// The scene is run this long, host words and all, to find the kernels that the JIT would make for it.
  /// Without them it runs on general ones, with the same results.
  std::uint64_t trial_steps = 600;
};

/// The bytes of an ELF object file with the kernels of the scene's programs. Throws `Error` for bad options.
std::string compile_object(const Scene& scene, const ObjectOptions& options = {});

}  // namespace sparkjit
