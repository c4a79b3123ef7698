#pragma once

#include "named_sprites.hpp"

namespace sparkjit {

/// Something that happened to one block of a wave. Sorting by `order` gives the same sequence
/// whichever threads did the work.
struct Ordered {
  std::uint64_t order = 0;
};

/// A block on its way to a group.
struct Arrival : Ordered {
  Block* block = nullptr;
};

/// Sprites that asked to swap programs with `target`.
struct SwapRequest : Ordered {
  Handle target = 0;
  std::uint32_t count = 0;
  bool by_newborn = false;
  /// The one who asked, if it is one, lives, and asked for nothing else.
  NamedSprites::Location sprite;
};

/// Children that lanes of a motion program asked for.
struct SpawnOrder : Ordered {
  Block* rows = nullptr;  // Its columns are the fields of the queue.
  CodeId code = 0;
  std::uint32_t part = 0;
  std::uint64_t children = 0;

  const Column& field(std::size_t spawn_field) const { return rows->columns[1 + spawn_field]; }
};

template <class Item>
void move_to_end(std::vector<Item>& to, std::vector<Item>& from) {
  if (to.empty()) return to.swap(from);
  to.insert(to.end(), from.begin(), from.end());
  from.clear();
}

/// What one thread leaves for the end of the wave.
struct WaveLog {
  std::uint64_t next_order = 0;
  std::uint64_t updates = 0;
  std::uint64_t deaths = 0;
  std::vector<Arrival> arrivals;
  std::vector<Group*> untidy;
  std::vector<Handle> ran;       // Named sprites that may have changed.
  std::vector<Handle> swappers;  // Named sprites, once for each swap that they asked for.
  std::vector<SwapRequest> swaps;
  std::vector<SpawnOrder> spawns;
  /// A newborn's messages are posted only if its wave's births are allowed.
  std::vector<Word> messages, newborn_messages;
  std::vector<Word> lesser_writes;  // As in `Environment`.

  void arrive(Block& block) { arrivals.push_back({{next_order++}, &block}); }

  void take_from(WaveLog& other) {
    updates += std::exchange(other.updates, 0);
    deaths += std::exchange(other.deaths, 0);
    move_to_end(arrivals, other.arrivals);
    move_to_end(untidy, other.untidy);
    move_to_end(ran, other.ran);
    move_to_end(swappers, other.swappers);
    move_to_end(swaps, other.swaps);
    move_to_end(spawns, other.spawns);
    move_to_end(messages, other.messages);
    move_to_end(lesser_writes, other.lesser_writes);
    move_to_end(newborn_messages, other.newborn_messages);
  }
};

}  // namespace sparkjit
