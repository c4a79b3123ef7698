#pragma once

#include <deque>
#include <unordered_map>

#include "definitions.hpp"
#include "tree_builder.hpp"
#include "world_tables.hpp"

// What the expander knows of values and of the names that are bound to them.
namespace sparkjit::motion {

enum class Type : std::uint8_t {
  nothing,
  number,
  flag,
  name,
  vector,  // x, y, z, and a flag that says it is in the picture's frame and not the body's.
  any,     // See `any_part`.
  function,
  list,
  row,      // For the prelude: a table, and where a row of it starts.
  mixed,    // From branches that disagree. Using it is the error.
  unknown,  // After an error, or in a definition that nothing calls. It passes for any type.
};

inline constexpr std::size_t in_picture = 3;

/// The parts of an any, in the order of `any_part`.
inline constexpr std::array any_kinds{Kind::integer, Kind::name, Kind::number, Kind::number, Kind::number};

struct Frame;

/// A place in the program, as far as names go.
struct Scope {
  Frame* frame = nullptr;
  std::size_t visible = 0;           // How many of the frame's bindings had been made.
  const Definitions* own = nullptr;  // Null in shared definitions and in the prelude.
  const SymbolSet* assigned = nullptr;
  const struct CallChain* calls = nullptr;
};

struct CallChain {
  const Datum* function;
  const CallChain* outer;
};

struct Closure {
  const Datum* identity;
  Function function;
  Scope scope;
  std::string_view name;
};

struct Term {
  Type type = Type::nothing;
  std::vector<Operand> parts;
  const Datum* origin = nullptr;  // What the user wrote for it, for errors.
  std::shared_ptr<const Closure> closure;
  std::vector<Term> items;

  static Term of(Operand operand) {
    return {operand.kind == Kind::flag   ? Type::flag
            : operand.kind == Kind::name ? Type::name
                                         : Type::number,
            {operand}};
  }
  static Term vector(Operand x, Operand y, Operand z = number(0), Operand is_in_picture = flag(false)) {
    return {Type::vector, {x, y, z, is_in_picture}};
  }
  static Term unknown() { return {Type::unknown}; }

  /// The same value in new slots, which can be assigned.
  Term copied(TreeBuilder& tree) const {
    Term copy = *this;
    for (Operand& part : copy.parts) part = tree.variable(part);
    return copy;
  }
};

struct Binding {
  std::size_t order = 0;
  Term term;
  bool is_variable = false;
  /// For the parameter of a form: the arguments, and the scope that they were written in.
  std::optional<Forms> forms;
  Scope forms_scope;
};

struct Frame {
  Scope outer;
  bool is_users = true;
  std::size_t size = 0;
  std::unordered_map<std::string_view, std::deque<Binding>> bindings;
};

}  // namespace sparkjit::motion
