#pragma once

#include <map>

#include "source.hpp"

namespace sparkjit {

/// The faults met while running: one for each place, with a count.
class FaultLog {
 public:
  /// A place keeps its first message. Faults with no place are told apart by theirs.
  void add(const SourceLocation& place, const std::string& message);
  std::vector<Diagnostic> diagnostics() const;
  std::vector<SourceLocation> places() const;

 private:
  struct Fault {
    std::string message;
    std::uint64_t count = 0;
    std::uint64_t last_met = 0;
    mutable std::optional<Diagnostic> shown;  // Finding its line reads the file.
  };

  std::map<std::pair<SourceLocation, std::string>, Fault> faults_;
  std::uint64_t clock_ = 0;
};

}  // namespace sparkjit
