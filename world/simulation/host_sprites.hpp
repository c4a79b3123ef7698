#pragma once

#include "scripts.hpp"

namespace sparkjit {

/// What the host does to the scene's sprites.
class HostSprites {
 public:
  /// Where a sprite was before the host moved it.
  struct Move {
    SpriteId sprite;
    double xpos = 0, ypos = 0;
  };

  HostSprites(SimulationState& state, Growth& growth, Scripts& scripts)
      : state_(state),
        growth_(growth),
        scripts_(scripts),
        keeps_trails_(state.backend_context().longest_history() > 0) {}

  /// The points and actuators that the scene gave it.
  std::uint32_t body_of(SpriteId sprite) const;
  void give_name(SpriteId sprite, std::string_view name);

  /// A blank sprite if `prototype` is 0.
  SpriteId create(Handle prototype);
  void spawn(Handle prototype, ListId list, std::uint64_t count, const std::vector<SpawnValues>& values);

  /// For a property that is about to be set, which comes into use if it is built in.
  PropertyId use_property(std::string_view name);
  /// Call before the host changes a position, so that the next step's trail starts where the sprite was.
  void note_move(Handle handle);
  void drop_trail(Handle handle);
  /// After the back end has noted the positions that a step starts from.
  void restore_trails() {
    if (!moves_.empty()) apply_moves();
  }
  const std::vector<Move>& moves() const { return moves_; }
  void restore(const std::vector<Move>& moves);
  void set_membership(Handle handle, ListId list, bool is_member);

 private:
  void check_room(std::uint64_t count) const;
  /// One lane, in no list, whose columns are `columns_`.
  SpriteRun copy_of(Handle prototype);
  void apply_moves();

  SimulationState& state_;
  Growth& growth_;
  Scripts& scripts_;
  bool keeps_trails_;
  std::vector<Move> moves_;
  std::vector<std::uint32_t> move_of_;  // By handle: 1 more than its index in `moves_`, or 0.
  std::vector<ColumnView> columns_;
  std::vector<ListId> lists_;
};

/// A property that holds a number, or nothing for a built-in one that is not in use. Throws `Error` for any
/// other name.
std::optional<PropertyId> find_number(const Schema& schema, std::string_view name);

}  // namespace sparkjit
