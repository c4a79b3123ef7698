#pragma once

#include <functional>

#include "kernel_cache.hpp"

// The kernels that a scene is known to need before it runs, and how they are told apart.
namespace sparkjit::aot {

/// A part of a program, lowered for sprites that hold one kind of number.
struct LoweredPart {
  CodeId code = 0;
  std::uint32_t part = 0;
  Numbers numbers = Numbers::floats;
  ir::Function function;

  /// With `wide_indices` it fits any block. Without, it fits a block of one program and one look.
  ir::Variant wide_variant(bool wide_indices) const;
};

/// Every part that a sprite may run, of the codes from `first` on.
void for_each_part(const SceneData& scene, CodeId first,
                   const std::function<void(const LoweredPart&)>& visit);

/// A hash of what the variant computes. C++ compilers evaluate arguments in different orders, and so
/// lower one program to differently ordered instructions; the key is the same for all of them.
std::uint64_t key_of(const ir::Variant& variant);

}  // namespace sparkjit::aot
