#pragma once

#include <map>

#include "globals.hpp"
#include "recent.hpp"

namespace sparkjit {

/// The events that the programs of one instance listen to: those for the next step, and those of recent
/// steps, which a sprite that is not run in each has yet to hear.
class ProgramEvents {
 public:
  struct PastEvent : NamedValue {
    std::uint64_t step = 0;
  };

  /// For the next step. Returns false if its name is past the limit of events.
  bool post(const NamedValue& event, bool is_from_host);
  void begin_step(std::uint64_t step) {
    step_ = step;
    if (!delivered_.empty() || !emitted_.empty() || !past_.empty()) advance();
  }

  /// The step that a program's 32-bit count stands for. One that has yet to run hears nothing.
  std::uint64_t step_from(Word first_unheard) const;
  /// No member of the list has yet to hear a step before this one.
  std::uint64_t first_unheard_in(ListId list) const;
  void note_pass(ListId list);
  void note_new_member(ListId list, Word first_unheard);
  /// Programs that start in this step may be told to hear from step 1.
  void forget_passes() { passes_count_after_ = step_ + 1; }

  const std::vector<NamedValue>& posted(bool is_from_host) const {
    return is_from_host ? delivered_ : emitted_;
  }
  std::span<const PastEvent> past() const { return past_.items(); }
  std::span<const PastEvent> since(std::uint64_t step) const { return past().subspan(count_before(step)); }
  /// `events` are in the order of their steps, and `step` is the last one that was made.
  void restore(const std::vector<PastEvent>& events, std::uint64_t step);

 private:
  void advance();
  std::size_t count_before(std::uint64_t step) const;

  std::uint64_t step_ = 0;
  std::vector<NamedValue> delivered_, emitted_;
  std::map<NameId, std::uint32_t> posted_counts_;
  Recent<PastEvent> past_;
  std::vector<std::uint64_t> first_unheard_;  // By list.
  std::uint64_t passes_count_after_ = 0;
};

}  // namespace sparkjit
