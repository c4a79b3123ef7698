#pragma once

#include "blackboard_writes.hpp"
#include "flows.hpp"
#include "frame.hpp"
#include "populate.hpp"
#include "program_events.hpp"
#include "sparkjit/ids.hpp"

namespace sparkjit {

struct Placement {
  std::array<float, 2> at{};
  float angle = 0, scale = 1;

  bool operator==(const Placement&) const = default;
  bool is_valid() const {
    return std::isfinite(at[0]) && std::isfinite(at[1]) && std::isfinite(angle) && scale >= 1e-6F &&
           scale <= 1e6F;
  }
  /// To the world, for an effect with that anchor.
  Frame frame(std::array<float, 2> anchor) const {
    Frame frame = Frame::turning(angle, scale);
    const Frame::Point turned = frame.turn(anchor[0], anchor[1]);
    frame.shift = {at[0] - turned[0], at[1] - turned[1]};
    return frame;
  }
};

/// As `frame_field`s of an instance's clock, from `first` on.
inline void show_frame(Globals& globals, Word slot, std::uint32_t first, const Frame& frame) {
  for (const double value : {frame.axis[0], frame.axis[1], frame.shift[0], frame.shift[1]})
    globals.clock(slot, first++) = to_word(value, true);
}

/// The sprite that an instance follows, in the instance that played it.
struct Attachment {
  SpriteId sprite;  // Blank for one that has no handle, and is known by its key.
  Word key = 0;
  Placement offset;  // In the sprite's frame.
};

/// One play of an effect, or the scene itself: all that is its own but for its sprites and its `Globals`.
struct Instance {
  std::uint64_t id = 0;  // 0 for the scene.
  Word slot = 0, parent = 0;
  /// The ids of those that it played and that have not finished, from the oldest. The scene keeps none.
  std::vector<std::uint64_t> children;
  bool is_live = false, is_stopped = false, is_paused = false;
  bool is_due = false;      // In the step that is being made.
  bool has_failed = false;  // Its running script.
  bool has_moved = false;   // In its last step.
  std::uint64_t steps = 0, plays = 0;
  KeySource keys;

  Placement wanted, placed;  // A move takes effect in the next step.
  Frame frame;
  Color tint;
  std::optional<Attachment> attachment;

  BlackboardWrites writes;
  ProgramEvents events;
  Flows flows;
  std::vector<Detached> scripts;  // One for each of the effect's launches; without a program once ended.
};

/// Gives it the frame that it wants, and tells its programs which way is down.
inline void place_instance(Globals& globals, Instance& instance, std::array<float, 2> anchor) {
  instance.placed = instance.wanted;
  instance.frame = instance.placed.frame(anchor);
  const Frame turn = Frame::turning(instance.placed.angle);
  globals.clock(instance.slot, clock_field::down_x) = to_word(turn.axis[1], true);
  globals.clock(instance.slot, clock_field::down_y) = to_word(turn.axis[0], true);
}

/// The instances of one effect in one world, by slot.
struct InstanceTable {
  std::vector<Instance> slots;
  /// The slots in use, from the oldest. One that is no longer live stays until its sprites are gone.
  std::vector<Word> by_age;
  std::vector<Word> free;
  std::uint32_t live = 0;
  std::size_t oldest = 0;  // None before this in `by_age` is live.

  Instance& operator[](Word slot) { return slots[slot]; }
  const Instance& operator[](Word slot) const { return slots[slot]; }

  void for_each_live(auto visit) {
    for (const Word slot : by_age) {
      if (slots[slot].is_live) visit(slots[slot]);
    }
  }
  /// The memory of its scripts is used again.
  Instance& add() {
    if (free.empty()) {
      free.push_back(slots.size());
      slots.emplace_back();
    }
    Instance& instance = slots[by_age.emplace_back(free.back())];
    instance = {.slot = free.back(), .is_live = true, .scripts = std::move(instance.scripts)};
    free.pop_back();
    ++live;
    return instance;
  }
  Instance& oldest_live() {
    while (!slots[by_age[oldest]].is_live) ++oldest;
    return slots[by_age[oldest]];
  }
  void release_ended() {
    if (by_age.size() == live) return;
    std::erase_if(by_age, [&](Word slot) {
      if (!slots[slot].is_live) free.push_back(slot);
      return !slots[slot].is_live;
    });
    oldest = 0;
  }
};

}  // namespace sparkjit
