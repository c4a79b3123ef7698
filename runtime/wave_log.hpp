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

  void arrive(Block& block) { arrivals.push_back({{next_order++}, &block}); }

  void take_from(WaveLog& other) {
    const auto take = [](auto& to, auto& from) {
      to.insert(to.end(), from.begin(), from.end());
      from.clear();
    };
    updates += std::exchange(other.updates, 0);
    deaths += std::exchange(other.deaths, 0);
    take(arrivals, other.arrivals);
    take(untidy, other.untidy);
    take(ran, other.ran);
    take(swappers, other.swappers);
    take(swaps, other.swaps);
  }
};

}  // namespace sparkjit
