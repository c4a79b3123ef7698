#pragma once

#include <map>

#include "schema.hpp"
#include "term.hpp"

namespace sparkjit::motion {

/// Inside a routine: where to put reads of the sprite that it belongs to, and the first of its slots.
struct RoutineScope {
  std::string_view where;
  Node* reads;
  SlotId first_slot;
  std::map<PropertyId, Operand> properties;
};

inline constexpr std::string_view in_host_function = "in a function for the host";

/// What the forms around a form mean for it.
struct Context {
  const Datum* form = nullptr;   // The innermost that the user wrote.
  std::string_view cannot_wait;  // Says where, if so.
  std::function<Operand()> progress, fade, state_time;
  std::function<Operand()> hold_runs;  // The age of the innermost hold or `for`, as an integer.
  std::optional<Operand> state_finished;
  /// The variables behind `event`, the innermost last. Each branch of a `par` has its own.
  std::vector<Term> events;
  RoutineScope* routine = nullptr;
};

/// While it lives the context may be changed; then it is put back.
class NestedContext {
 public:
  explicit NestedContext(Context& context) : context_(context), saved_(context) {}
  ~NestedContext() { context_ = std::move(saved_); }

 private:
  Context& context_;
  Context saved_;
};

}  // namespace sparkjit::motion
