#pragma once

#include <span>

#include "kernel_abi.hpp"
#include "sparkjit/options.hpp"

/// The one symbol of an object file: this header, then its rows in order of `key`.
struct sj_kernels {
  struct Row {
    std::uint64_t key = 0;  // Of a variant.
    std::uint64_t isa = 0;
    sparkjit::KernelFunction function = nullptr;
  };

  /// Names the format and the version that wrote it. It stays first in every version.
  std::array<char, 32> maker{};
  std::uint64_t row_count = 0;

  std::span<const Row> rows() const { return {reinterpret_cast<const Row*>(this + 1), row_count}; }
};
