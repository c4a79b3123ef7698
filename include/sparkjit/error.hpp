#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace sparkjit {

/// One fault, and where it is. `line` is 0 when the fault has no place in a file.
struct Diagnostic {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;  ///< In characters, from 1.
  std::string message;
  std::string excerpt;      ///< Up to 200 characters of the line.
  std::uint32_t caret = 0;  ///< How many characters of `excerpt` come before the fault.
  std::uint64_t count = 1;  ///< How often a run-time fault happened at this place.

  /// `file:line:col: message`, then the excerpt and a caret, with no final newline.
  std::string to_string() const;
};

/// What the library throws for bad input or a missing device. `what()` is ready to print.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message);
  /// `what()` shows at most `most_shown` of them.
  explicit Error(std::vector<Diagnostic> diagnostics);

  static constexpr std::size_t most_shown = 20;

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace sparkjit
