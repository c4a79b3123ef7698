#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sparkjit/options.hpp"
#include "sparkjit/scene.hpp"

namespace sparkjit {

std::string_view to_string(Isa isa);

struct SystemInfo {
  std::string version;
  std::string processor;
  std::vector<Isa> instruction_sets;  ///< Those that this processor has; `Isa::native` is the last.
  unsigned threads = 0;
  std::string llvm_version;
};

SystemInfo system_info();

enum class Listing { ir, llvm, assembly };

/// The code for each part of each of the scene's programs, as made for blocks in which every property
/// varies. `isa` need not be one that this processor has.
std::string list_kernels(const Scene& scene, Listing listing, Isa isa = Isa::native);

}  // namespace sparkjit
