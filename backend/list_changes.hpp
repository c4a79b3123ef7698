#pragma once

#include <span>
#include <utility>
#include <vector>

#include "effect.hpp"

namespace sparkjit {

/// What has changed in the lists that programs count or collide with, so that a wave need not read them all.
class ListChanges {
 public:
  struct Change {
    bool is_whole = false;
    std::vector<Handle> sprites;  // Unless it is whole: the only ones that moved, came or went.
  };

  /// It starts out changed.
  void watch(ListId list) {
    if (list >= lists_.size()) lists_.resize(list + 1);
    lists_[list].is_watched = true;
    note({&list, 1});
  }

  /// A change to any number of sprites that are or were in these lists, or to `only` that one.
  void note(std::span<const ListId> lists, Handle only = 0) {
    if (lists_.empty()) return;
    for (const ListId list : lists) {
      if (list >= lists_.size() || !lists_[list].is_watched || lists_[list].is_whole) continue;
      Entry& entry = lists_[list];
      if (entry.sprites.empty()) changed_.push_back(list);
      entry.is_whole = only == 0 || entry.sprites.size() == most_sprites;
      if (!entry.is_whole && (entry.sprites.empty() || entry.sprites.back() != only))
        entry.sprites.push_back(only);
    }
  }

  /// Calls `visit(list, change)` for each change, and forgets it.
  void take(auto visit) {
    for (const ListId list : changed_) {
      visit(list, std::as_const<Change>(lists_[list]));
      lists_[list].is_whole = false;
      lists_[list].sprites.clear();
    }
    changed_.clear();
  }

 private:
  struct Entry : Change {
    bool is_watched = false;
  };

  static constexpr std::size_t most_sprites = 1024;

  std::vector<Entry> lists_;
  std::vector<ListId> changed_;
};

}  // namespace sparkjit
