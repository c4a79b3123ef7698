#pragma once

#include "boundary.hpp"

namespace sparkjit::capi {

/// What Brick's pointers stand for in one world. A pointer is a number: a generation in its high half, then
/// its kind, then an index. Refusals throw `Failure` with one of Brick's codes.
class BrickSession {
 public:
  explicit BrickSession(sj_world& current) : owner(current), world(current.world) {}

  static void* pointer_to(SpriteId sprite) { return encode(Kind::sprite, sprite.index, sprite.generation); }
  static SpriteId sprite_at(const void* pointer);
  /// Also of a sprite that a walk shows. `property` is one of the first five.
  double read(const void* pointer, SpriteProperty property) const;

  void* pointer_to_list(std::size_t list);
  std::size_t list_at(const void* pointer) const;
  void* create_list();
  void delete_list(const void* pointer);

  /// Puts names in place of the pointers in a program, where they are not names already.
  std::string with_names(std::string_view text);

  std::uint32_t start_walk(std::size_t list);
  /// Null past the end.
  void* walk_to(std::uint32_t serial, std::size_t index);

  sj_world& owner;
  World& world;

 private:
  enum class Kind : std::uint32_t { sprite, list, row };
  struct Decoded {
    Kind kind;
    std::uint32_t index, generation;
  };
  struct List {
    std::uint32_t generation = 1;
    bool is_reusable = false;  // This made it, and no program names it.
  };
  struct Walk {
    std::uint32_t serial = 0;
    std::uint64_t last_use = 0;  // 0 once it has reached its end.
    std::vector<SpriteId> ids;
    std::vector<SpriteState> states;
  };

  static constexpr std::uint32_t index_bits = 30;

  static void* encode(Kind kind, std::uint32_t index, std::uint32_t generation);
  static Decoded decode(const void* pointer);
  bool is_list(const Decoded& pointer) const;
  std::string name_for(std::string_view word);
  std::size_t slot_of_walk(std::uint32_t serial) const;

  std::vector<List> lists_;
  std::vector<std::size_t> free_lists_;
  /// Brick's walks have no end that we hear of, so a new one replaces the one that was used longest ago.
  std::array<Walk, 16> walks_;
  std::uint32_t last_serial_ = 0;
  std::uint64_t uses_ = 0;
};

}  // namespace sparkjit::capi
