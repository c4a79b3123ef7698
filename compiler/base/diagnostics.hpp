#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "source.hpp"

namespace sparkjit {

/// Gathers the faults of one load, so that a user sees several at once.
class Diagnostics {
 public:
  static constexpr std::size_t most = Error::most_shown;

  /// Throws `Error` on reaching `most`, which also bounds the time spent on a hopeless file.
  void add(Diagnostic diagnostic);
  /// A place is reported once, however often its form is expanded.
  void add(const SourceLocation& place, std::string message);
  void add(const Error& error);

  bool has(const SourceLocation& place) const { return places_.contains(place); }
  /// With repeats.
  std::size_t reports() const { return reports_; }
  void throw_if_any() const;

  /// By all the programs of the load.
  std::size_t forms_expanded = 0;

 private:
  std::vector<Diagnostic> found_;
  std::set<SourceLocation> places_;
  std::size_t reports_ = 0;
};

void sort_by_place(std::vector<Diagnostic>& diagnostics);

/// A user's word in quotes, cut short if it is very long.
std::string quote(std::string_view word);

/// `; did you mean 'x'?` for the nearest of `known`, or nothing if none is near.
std::string suggestion(std::string_view word, const std::vector<std::string_view>& known);

}  // namespace sparkjit
