#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "lanes.hpp"
#include "part_kernels.hpp"
#include "programs.hpp"

namespace sparkjit {

struct Group;

/// Sorted. Equal sets are kept once, so a pointer says which set it is.
using ListSet = std::vector<ListId>;

/// Sprites that have the same code and lists, as columns. Deaths leave holes, which are closed lazily
/// and in order.
struct Block {
  std::vector<Column> columns;
  const Kernel* kernel = nullptr;  // Fits the columns' present encodings; null if that is not known.
  Group* group = nullptr;          // Null while it is on its way to one.
  std::uint32_t lanes = 0;
  std::uint32_t live_count = 0;
  std::uint32_t capacity = 0;

  CodeId code = 0;
  const ListSet* lists = nullptr;
  bool newborn = false;
  bool is_joiner = false;     // Only as a wave ends: it has yet to run in this pass.
  bool alone = false;         // Takes in no other sprite, so that its own can be run in place.
  bool is_restored = false;   // From a saved world.
  bool has_watched = false;   // May hold a sprite that programs can see.
  bool is_unchanged = false;  // See `KernelCall`.

  std::uint32_t history = 0;  // Past positions that are up to date.
  std::uint32_t resting_steps = 0;
  std::uint32_t runs_to_sleep = 0, runs_since_look = 0;  // See sleeping.hpp.
  std::uint64_t version = 0;                             // 0 if it has changed since it was last shown.
  std::vector<std::uint16_t> named_lanes;                // Some may have died or left.
  LaneBits live_bits;

  Lanes live() const { return {live_bits.words.data(), 0, words_for(lanes), live_count}; }

  void touch() {
    note_run();
    is_unchanged = false;
  }
  void note_run() {
    resting_steps = runs_to_sleep = 0;
    version = 0;
  }

  void add_lanes(std::uint32_t count) {
    const std::uint32_t end = lanes + count;
    for (std::uint32_t word = lanes / 64; word < words_for(end); ++word) {
      const std::uint64_t old_lanes = 64 * word < lanes ? ~(~std::uint64_t{0} << lanes % 64) : 0;
      const std::uint64_t all_lanes =
          64 * (word + 1) <= end ? ~std::uint64_t{0} : ~(~std::uint64_t{0} << end % 64);
      live_bits.words[word] = (live_bits.words[word] & old_lanes) | (all_lanes & ~old_lanes);
    }
    lanes = end;
    live_count += count;
    touch();
  }

  /// `gone` are live.
  void remove(const Lanes& gone) {
    for (std::uint32_t word = gone.first; word < gone.end; ++word) live_bits.words[word] &= ~gone.words[word];
    live_count -= gone.count;
    version = 0;
  }
};

}  // namespace sparkjit
