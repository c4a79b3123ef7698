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
}

/// The same for a spawn's child. Its key starts as the spawn's seed.
namespace spawn_local {
enum : std::uint32_t { origin, index, first_capture };
}

// A `spawn` queue has the program, then a `motion::spawn_field` each. A `message` has the program and the
// instance, then the message's fields.

/// The fields of a `clone` queue, whose site is the newborn's part. `scope` turns a name into a scoped one.
namespace clone_field {
enum : std::uint32_t { key, origin, runner, scope };
}

/// What a kernel cannot do to its lanes itself, and marks for the runtime.
struct Change {
  enum class Kind : std::uint8_t { join, leave, load_program, swap_program, die };
  Kind kind = Kind::die;
  std::uint32_t operand = 0;  // That names the list or the sprite.

  bool names_sprite() const { return kind == Kind::load_program || kind == Kind::swap_program; }
};

struct Part {
  ir::Function function;
  std::vector<Change> changes;
  /// For each mark, how many of those its lanes have made. Lanes in a mark are in the ones before it too.
  std::vector<std::uint32_t> changes_at_mark;
  /// Which operand names the prototype of the clone that ends this part.
  std::uint32_t prototype = 0;
  /// The locals that hold whole numbers which are likely to fit a byte.
  std::vector<ColumnId> small_locals;
};

std::uint32_t count_parts(const Code& code);

/// A function that a program gives the host has a part's number, but the host's calls of it are interpreted.
bool is_kernel(const Code& code, std::uint32_t part);

/// Those that name an operand: in the first part, or in all.
std::vector<Change> named_changes(const Code& code, bool of_newborns_too);

/// `scalar_type` is what the sprite that the part acts on holds.
Part lower(const Catalog& catalog, CodeId code, std::uint32_t part, ScalarType scalar_type);

}  // namespace sparkjit
