#pragma once

#include <deque>

#include "sprite.hpp"

namespace sparkjit::interpreter {

/// The interpreter's sprites, and which list holds which in what order.
class Population {
 public:
  Population(std::uint32_t history, ListChanges& changes) : history_(history), changes_(changes) {}

  /// In no list, and not yet counted as live.
  Sprite& allocate(const Body& body, Word key);
  void admit(Sprite& sprite);
  /// For a sprite that was never admitted. If others still point to it, it must wait for `tidy`.
  void discard(Sprite& sprite, bool is_pointed_to) { (is_pointed_to ? dead_ : unused_).push_back(&sprite); }
  /// After a live sprite that was in `before` may have died, or changed in any way.
  void note_change(Sprite& sprite, const std::vector<ListId>& before);
  /// Brings the lists up to date with the changes.
  void tidy();

  void clear();
  void set_list_count(std::size_t lists) { members_.resize(lists); }
  const std::vector<Sprite*>& members(ListId list) const { return members_[list]; }
  Sprite* find(Handle handle) const { return handle < by_handle_.size() ? by_handle_[handle] : nullptr; }
  std::uint64_t live() const { return live_; }
  /// In the order of their arrival in a list.
  std::vector<Sprite*> all();
  void record_positions();
  void record_headings(PropertyId heading, std::span<const Look> looks);

 private:
  std::uint32_t history_;
  ListChanges& changes_;
  std::deque<Sprite> storage_;
  std::vector<Sprite*> unused_, dead_, by_handle_;
  std::vector<std::vector<Sprite*>> members_;
  std::vector<std::pair<ListId, Sprite*>> joined_;
  std::vector<ListId> shrunk_;
  std::uint64_t live_ = 0, arrivals_ = 0;
};

}  // namespace sparkjit::interpreter
