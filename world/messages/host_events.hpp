#pragma once

#include <utility>

#include "limits.hpp"
#include "recent.hpp"
#include "values.hpp"

namespace sparkjit {

struct SentEvent : NamedValue {
  float xpos = 0, ypos = 0;
  std::uint32_t place = 0;  // Of the effect whose names it has.
  std::uint64_t instance = 0;
  std::uint64_t serial = 0;
};

/// The events that the host has yet to take.
class HostEvents {
 public:
  void add(SentEvent event) {
    event.serial = next_serial_++;
    events_.push(event);
    ++since_step_;
  }

  /// A host may never take them, so only the newest are kept past the start of a pass or a step.
  void begin_pass() {
    if (untaken().size() <= limits::untaken_events) return;
    const std::size_t excess = untaken().size() - limits::untaken_events;
    events_.drop_oldest(excess);
    dropped_ += excess;
  }
  void begin_step() {
    begin_pass();
    since_step_ = 0;
  }

  std::span<const SentEvent> untaken() const { return events_.items(); }
  /// Those of the last step and since.
  std::span<const SentEvent> latest() const {
    return untaken().last(std::min(since_step_, untaken().size()));
  }
  /// Since the world was made or restored.
  std::uint64_t dropped() const { return dropped_; }

  std::uint64_t next_serial() const { return next_serial_; }
  void drop_from(std::uint64_t serial) {
    const std::size_t count =
        untaken().end() - std::ranges::lower_bound(untaken(), serial, {}, &SentEvent::serial);
    events_.drop_newest(count);
    since_step_ -= std::min(since_step_, count);
  }
  /// Returns how many were dropped since the last call.
  std::uint64_t clear() {
    events_.drop_oldest(untaken().size());
    return dropped_ - std::exchange(dropped_when_cleared_, dropped_);
  }

 private:
  Recent<SentEvent> events_;
  std::size_t since_step_ = 0;
  std::uint64_t next_serial_ = 0, dropped_ = 0, dropped_when_cleared_ = 0;
};

}  // namespace sparkjit
