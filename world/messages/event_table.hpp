#pragma once

#include "program_events.hpp"

namespace sparkjit {

/// The events that a wave's programs can see. Each passes over those that it has heard, so more than it needs
/// cost only time.
class EventTable {
 public:
  struct Wanted {
    Word slot = 0;
    std::span<const ProgramEvents::PastEvent> events;  // The latest of its instance's.
  };

  EventTable(Globals& globals, Environment& environment)
      : globals_(globals), payloads_(environment.tables[world_table::payloads]) {}

  void show(std::span<const Wanted> wanted);
  /// Before any instance's past events change.
  void clear() {
    for (const Shown& event : shown_) globals_.word(event.slot, event.name, name_field::events) = 0;
    shown_.clear();
  }

 private:
  struct Shown : ProgramEvents::PastEvent {
    Word slot = 0;
  };

  Globals& globals_;
  std::vector<Word>& payloads_;
  std::vector<Shown> shown_;
};

}  // namespace sparkjit
