#include "reporter.hpp"

#include <fmt/format.h>

namespace sparkjit::motion {

SourceLocation Reporter::place_to_blame(const Datum* where) const {
  const Datum* const blamed = where == nullptr || is_in_prelude(*where) ? context_.form : where;
  return blamed != nullptr ? blamed->place : SourceLocation{};
}

Term Reporter::fault(const Datum* where, std::string message) {
  diagnostics_.add(place_to_blame(where), std::move(message));
  return Term::unknown();
}

std::string Reporter::form_name() const {
  const Datum& form = *context_.form;
  return quote(form.is_list() && !form.items.empty() ? form.items[0].text : form.text);
}

void Reporter::check_may_wait() {
  if (!context_.cannot_wait.empty())
    fault(fmt::format("{} lasts, but nothing may wait {}", form_name(), context_.cannot_wait));
}

void Reporter::check_has_effects() {
  if (context_.routine != nullptr)
    fault(fmt::format("{} cannot be used {}, which only calculates", form_name(), context_.routine->where));
}

}  // namespace sparkjit::motion
