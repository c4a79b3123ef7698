#include "program_events.hpp"

namespace sparkjit {

bool ProgramEvents::post(const NamedValue& event, bool is_from_host) {
  std::uint32_t& count = posted_counts_[event.name];
  if (count == limits::events) return false;
  ++count;
  (is_from_host ? delivered_ : emitted_).push_back(event);
  return true;
}

std::size_t ProgramEvents::count_before(std::uint64_t step) const {
  const std::span<const PastEvent> events = past();
  return std::ranges::lower_bound(events, step, {}, &PastEvent::step) - events.begin();
}

void ProgramEvents::advance() {
  if (step_ > limits::steps_heard_back) past_.drop_oldest(count_before(step_ - limits::steps_heard_back));
  for (std::vector<NamedValue>* events : {&delivered_, &emitted_}) {
    for (const NamedValue& event : *events) past_.push({event, step_});
    events->clear();
  }
  posted_counts_.clear();
}

std::uint64_t ProgramEvents::step_from(Word first_unheard) const {
  const std::uint64_t next = step_ + 1;
  return first_unheard == 0 ? next
                            : next - std::min<std::uint64_t>(static_cast<Word>(next - first_unheard), next);
}

std::uint64_t ProgramEvents::first_unheard_in(ListId list) const {
  return list < first_unheard_.size() && first_unheard_[list] > passes_count_after_ ? first_unheard_[list]
                                                                                    : 0;
}

void ProgramEvents::note_pass(ListId list) {
  if (list >= first_unheard_.size()) first_unheard_.resize(list + 1);
  first_unheard_[list] = step_ + 1;
}

void ProgramEvents::note_new_member(ListId list, Word first_unheard) {
  if (list < first_unheard_.size())
    first_unheard_[list] = std::min(first_unheard_[list], step_from(first_unheard));
}

void ProgramEvents::restore(const std::vector<PastEvent>& events, std::uint64_t step) {
  for (const PastEvent& event : events) past_.push(event);
  step_ = step;
}

}  // namespace sparkjit
