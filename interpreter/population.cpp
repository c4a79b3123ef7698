#include "population.hpp"

#include "heading.hpp"

namespace sparkjit::interpreter {

Sprite& Population::allocate(const Body& body, Word key) {
  if (unused_.empty()) unused_.push_back(&storage_.emplace_back());
  Sprite& sprite = *unused_.back();
  unused_.pop_back();
  sprite.body = body;
  sprite.key = key;
  sprite.handle = 0;
  sprite.alive = true;
  sprite.newborn = true;
  sprite.lists.clear();
  sprite.past.clear();
  sprite.state.clear();
  return sprite;
}

void Population::admit(Sprite& sprite) {
  changes_.note(sprite.lists);
  sprite.newborn = false;
  sprite.arrival = ++arrivals_;
  sprite.past.resize(std::min<std::size_t>(sprite.past.size(), 2 * history_));
  while (sprite.past.size() < 2 * history_) sprite.past.push_back(sprite.body[sprite.past.size() % 2]);
  for (const ListId list : sprite.lists) members_[list].push_back(&sprite);
  if (sprite.handle >= by_handle_.size()) by_handle_.resize(sprite.handle + 1);
  if (sprite.handle != 0) by_handle_[sprite.handle] = &sprite;
  ++live_;
}

void Population::note_change(Sprite& sprite, const std::vector<ListId>& before) {
  changes_.note(before);
  changes_.note(sprite.lists);
  if (sprite.handle == 0 && sprite.lists.empty()) sprite.alive = false;
  if (sprite.alive && sprite.lists == before) return;
  // One that joins a list goes to the end of all of its lists, so that one order serves them all.
  sprite.is_moving = sprite.alive && !std::ranges::includes(before, sprite.lists);
  for (const ListId list : before) {
    if ((!sprite.alive || sprite.is_moving || !sprite.is_in(list)) && std::ranges::count(shrunk_, list) == 0)
      shrunk_.push_back(list);
  }
  if (sprite.is_moving) {
    sprite.arrival = ++arrivals_;
    for (const ListId list : sprite.lists) joined_.emplace_back(list, &sprite);
  }
  if (sprite.alive) return;
  --live_;
  dead_.push_back(&sprite);
}

void Population::tidy() {
  for (const ListId list : shrunk_) {
    std::erase_if(members_[list], [&](const Sprite* sprite) {
      return !sprite->alive || sprite->is_moving || !sprite->is_in(list);
    });
  }
  shrunk_.clear();
  for (const auto& [list, sprite] : joined_) {
    members_[list].push_back(sprite);
    sprite->is_moving = false;
  }
  joined_.clear();
  for (Sprite* sprite : dead_) {
    if (sprite->handle != 0) by_handle_[sprite->handle] = nullptr;
    unused_.push_back(sprite);
  }
  dead_.clear();
}

void Population::clear() {
  storage_.clear();
  unused_ = by_handle_ = {};
  for (std::vector<Sprite*>& members : members_) members.clear();
  live_ = 0;
}

std::vector<Sprite*> Population::all() {
  std::vector<Sprite*> sprites;
  for (Sprite& sprite : storage_) {
    if (sprite.alive) sprites.push_back(&sprite);
  }
  std::ranges::sort(sprites, {}, &Sprite::arrival);
  return sprites;
}

void Population::record_headings(PropertyId heading, std::span<const Look> looks) {
  for (Sprite& sprite : storage_) {
    Body& body = sprite.body;
    const float xvel = body.as_float(property::xvel), yvel = body.as_float(property::yvel);
    if (!sprite.alive || !looks[body.look].faces_motion || !has_heading(xvel, yvel)) continue;
    body[heading] = bits_of(xvel);
    body[heading + 1] = bits_of(yvel);
  }
}

void Population::record_positions() {
  if (history_ == 0) return;
  for (Sprite& sprite : storage_) {
    if (!sprite.alive) continue;
    std::shift_right(sprite.past.begin(), sprite.past.end(), 2);
    std::copy_n(sprite.body.standard.begin(), 2, sprite.past.begin());
  }
}

}  // namespace sparkjit::interpreter
