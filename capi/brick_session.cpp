#include "brick_session.hpp"

#include <fmt/format.h>

#include <charconv>

#include "sparkjit/brick.h"

namespace sparkjit::capi {

static_assert(sizeof(void*) == sizeof(std::uint64_t), "a pointer must hold an index and a generation");

void* BrickSession::encode(Kind kind, std::uint32_t index, std::uint32_t generation) {
  if (index >> index_bits != 0) throw Failure(ERR, "Brick's pointers reach only the first 2^30 sprites");
  return reinterpret_cast<void*>(
      handle_of({static_cast<std::uint32_t>(kind) << index_bits | index, generation}));
}

BrickSession::Decoded BrickSession::decode(const void* pointer) {
  const auto [low, generation] = id_of(reinterpret_cast<std::uintptr_t>(pointer));
  return {Kind{low >> index_bits}, low & ((1U << index_bits) - 1), generation};
}

SpriteId BrickSession::sprite_at(const void* pointer) {
  const auto [kind, index, generation] = decode(pointer);
  if (kind == Kind::row) throw Failure(ERR, "a program made this sprite, so the host can only read it");
  if (kind != Kind::sprite || pointer == nullptr) throw Failure(ERR, "this pointer is not a sprite's");
  return {index, generation};
}

double BrickSession::read(const void* pointer, SpriteProperty property) const {
  const auto [kind, index, serial] = decode(pointer);
  if (kind != Kind::row) return world.get(sprite_at(pointer), property);
  const std::vector<SpriteState>& states = walks_[slot_of_walk(serial)].states;
  if (index >= states.size()) throw Failure(ERR, "this pointer is not a sprite's");
  const SpriteState& state = states[index];
  return std::array<double, 5>{state.xpos, state.ypos, state.xvel, state.yvel,
                               static_cast<double>(state.frame)}[static_cast<std::size_t>(property)];
}

void* BrickSession::pointer_to_list(std::size_t list) {
  lists_.resize(world.list_count());
  if (list >= lists_.size()) throw Failure(ERR_BAD_LIST, fmt::format("there is no list {}", list));
  return encode(Kind::list, list, lists_[list].generation);
}

bool BrickSession::is_list(const Decoded& pointer) const {
  return pointer.kind == Kind::list && pointer.index < lists_.size() &&
         lists_[pointer.index].generation == pointer.generation;
}

std::size_t BrickSession::list_at(const void* pointer) const {
  if (!is_list(decode(pointer))) throw Failure(ERR_BAD_LIST, "this list has been deleted, or is not a list");
  return decode(pointer).index;
}

void* BrickSession::create_list() {
  if (free_lists_.empty()) free_lists_.push_back(world.add_list(fmt::format("brick:{}", world.list_count())));
  void* const pointer = pointer_to_list(free_lists_.back());
  lists_[free_lists_.back()].is_reusable = true;
  free_lists_.pop_back();
  return pointer;
}

void BrickSession::delete_list(const void* pointer) {
  const std::size_t list = list_at(pointer);
  world.empty_list(list);
  ++lists_[list].generation;
  if (lists_[list].is_reusable) free_lists_.push_back(list);
}

/// A word that is not one of our pointers stays, for the checker to judge.
std::string BrickSession::name_for(std::string_view word) {
  std::uintptr_t address = 0;
  std::from_chars(word.data() + 2, word.data() + word.size(), address, 16);
  const Decoded pointer = decode(reinterpret_cast<void*>(address));
  if (is_list(pointer)) {
    lists_[pointer.index].is_reusable = false;
    return world.list_name(pointer.index);
  }
  const SpriteId sprite{pointer.index, pointer.generation};
  if (pointer.kind == Kind::sprite && world.is_alive(sprite)) world.name_sprite(sprite, word);
  return std::string(word);
}

std::string BrickSession::with_names(std::string_view text) {
  constexpr std::string_view separators = " \t,\r\n;#";
  std::string named;
  for (std::size_t at = 0; (at = text.find("0x")) != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(separators, at) - at);
    const bool is_pointer = (at == 0 || separators.find(text[at - 1]) != std::string_view::npos) &&
                            word.find_first_not_of("0123456789abcdefABCDEF", 2) == std::string_view::npos;
    named += text.substr(0, at);
    named += is_pointer ? name_for(word) : word;
    text.remove_prefix(at + word.size());
  }
  return named += text;
}

std::uint32_t BrickSession::start_walk(std::size_t list) {
  Walk& walk = *std::ranges::min_element(walks_, {}, &Walk::last_use);
  last_serial_ = std::max(last_serial_ + 1, 1U);
  walk = {last_serial_, ++uses_, world.ids(list), world.sprites(list)};
  return walk.serial;
}

std::size_t BrickSession::slot_of_walk(std::uint32_t serial) const {
  const auto walk = std::ranges::find(walks_, serial, &Walk::serial);
  if (walk == walks_.end())
    throw Failure(ERR, "the walk that this came from has been replaced by later ones");
  return walk - walks_.begin();
}

void* BrickSession::walk_to(std::uint32_t serial, std::size_t index) {
  Walk& walk = walks_[slot_of_walk(serial)];
  walk.last_use = index < walk.ids.size() ? ++uses_ : 0;
  if (index >= walk.ids.size()) return nullptr;
  return walk.ids[index] != SpriteId{} ? pointer_to(walk.ids[index]) : encode(Kind::row, index, serial);
}

}  // namespace sparkjit::capi
