#pragma once

#include "context.hpp"

namespace sparkjit::motion {

/// Reports faults at the form that the user wrote, and never at one of the prelude's.
class Reporter {
 public:
  Reporter(const Context& context, Diagnostics& diagnostics) : context_(context), diagnostics_(diagnostics) {}

  /// Returns a term that passes for any type, so that one fault does not cause others.
  Term fault(const Datum* where, std::string message);
  Term fault(std::string message) { return fault(nullptr, std::move(message)); }
  /// A form may be expanded very often, and finding a suggestion for it is slow.
  bool is_reported(const Datum* where) const { return diagnostics_.has(place_to_blame(where)); }
  /// The head of the user's form, quoted.
  std::string form_name() const;

  // Both report the form if it is out of place.
  void check_may_wait();
  void check_has_effects();

  Diagnostics& diagnostics() { return diagnostics_; }

 private:
  SourceLocation place_to_blame(const Datum* where) const;

  const Context& context_;
  Diagnostics& diagnostics_;
};

}  // namespace sparkjit::motion
