#pragma once

#include <memory>
#include <vector>

#include "kernel_abi.hpp"
#include "specialise.hpp"

namespace sparkjit {

struct MachineCode {
  KernelFunction function = nullptr;
  std::shared_ptr<void> owner;  // Frees the code.
  std::vector<Word> parameters;
  bool is_new = true;  // Else another kernel has the same code.
};

/// For one thread at a time.
class KernelCompiler {
 public:
  virtual ~KernelCompiler() = default;
  virtual MachineCode compile(const ir::Variant& variant) = 0;
};

}  // namespace sparkjit
