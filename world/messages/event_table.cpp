#include "event_table.hpp"

namespace sparkjit {

void EventTable::show(std::span<const Wanted> wanted) {
  // Scripts run one by one, and mostly want the same events.
  if (wanted.size() == 1 && !shown_.empty() && shown_.front().slot == wanted[0].slot &&
      shown_.back().slot == wanted[0].slot && shown_.size() >= wanted[0].events.size() &&
      shown_.size() <= 2 * wanted[0].events.size() + 8)
    return;
  clear();
  for (const auto& [slot, events] : wanted) {
    const std::size_t first = shown_.size();
    for (const ProgramEvents::PastEvent& event : events) shown_.push_back({event, slot});
    if (events.size() > 1) std::ranges::stable_sort(std::span(shown_).subspan(first), {}, &Shown::name);
  }
  payloads_.clear();
  for (const Shown& event : shown_) {
    if (globals_.word(event.slot, event.name, name_field::events)++ == 0)
      globals_.word(event.slot, event.name, name_field::first_payload) =
          payloads_.size() / payload_field::count;
    payloads_.insert(payloads_.end(), event.value.begin(), event.value.end());
    payloads_.push_back(static_cast<Word>(event.step));
  }
  payloads_.push_back(0);
}

}  // namespace sparkjit
