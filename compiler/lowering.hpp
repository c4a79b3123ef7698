#pragma once

#include "catalog.hpp"
#include "ir.hpp"

// Code is cut into parts, each of which acts on one sprite. Part 0 acts on the sprite that runs it; each
// `clone` or `spawn` starts a part that acts on the newborn. Births are thus dense vectors, however few lanes
// clone.
namespace sparkjit {

/// The locals of a newborn's block while its part runs.
namespace birth_local {
enum : std::uint32_t {
  origin,  // The program that is running.
  runner,  // The handle of the sprite that runs it.
  count,
};
}  // namespace birth_local

/// The same for a spawn's child. Its key starts as the spawn's seed.
namespace spawn_local {
enum : std::uint32_t { origin, index, first_capture };
}  // namespace spawn_local

// A `spawn` queue has the program, then a `motion::spawn_field` each. A `letter` has the program, then
// the letter's fields.

/// The fields of a `clone` queue, whose site is the newborn's part.
namespace clone_field {
enum : std::uint32_t { key, origin, runner };
}  // namespace clone_field

struct Part {
  ir::Function function;
  /// For each mark, the instructions that its lanes passed. Lanes in a mark are in the ones before it too.
  std::vector<std::span<const assembly::Instruction>> passed;
  /// Which operand names the prototype of the clone that ends this part.
  std::uint32_t prototype = 0;
};

std::uint32_t count_parts(const Code& code);
/// A function that a program gives the host has a part's number, but the host's calls of it are interpreted.
bool is_kernel(const Code& code, std::uint32_t part);

/// `numbers` is what the sprite that the part acts on holds.
Part lower(const Catalog& catalog, CodeId code, std::uint32_t part, Numbers numbers, const Layout& layout);

}  // namespace sparkjit
