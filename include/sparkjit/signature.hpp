#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sparkjit {

enum class ValueType { nothing, number, boolean, name, vector, any, function };

enum class WordKind {
  instant,  ///< Gives its value at once, so it can be part of a condition.
  hold,     ///< Runs in every step until the form around it ends.
  lasting,  ///< The program waits until the host says that it is done.
};

/// How programs may use a word that the host defines. It is checked at load, and again at each call for
/// values whose types are not known until then.
struct Signature {
  std::string name;
  std::vector<ValueType> arguments;
  ValueType returns = ValueType::nothing;
  std::optional<std::size_t> min;  ///< How many of `arguments` must be given; all by default.
  std::optional<ValueType> rest;   ///< The type of any number of further arguments.
  bool owner_only = false;         ///< It reads something local, so a program run for another may not use it.
  WordKind kind = WordKind::instant;  ///< Set by `Bridge`.
};

}  // namespace sparkjit
