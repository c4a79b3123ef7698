#pragma once

#include "backend.hpp"
#include "sparkjit/world.hpp"

namespace sparkjit {

/// The sprites that have ids, and what the host does to sprites.
class HostSprites {
 public:
  /// Ids are handles with a generation, so that one that is stale cannot reach a handle's next sprite.
  struct Ids {
    std::vector<std::uint32_t> generations{0};  // By handle.
    std::vector<SpriteId> by_name;
    std::vector<Handle> free;
    std::size_t next_search = 64;  // The size of the table at which to look for more that are free.
  };

  explicit HostSprites(Engine& engine) : engine_(engine) {}

  /// For the sprites that `populate` made.
  void adopt_scene_names();
  const Ids& ids() const { return ids_; }
  void restore(Ids ids);

  /// 0 if it is dead.
  Handle living(SpriteId sprite) const;
  Handle living(NameId name) const { return living(id_of(name)); }
  /// Throws `Error` if it is dead.
  Handle require(SpriteId sprite) const;
  SpriteId id_of(NameId name) const { return name < ids_.by_name.size() ? ids_.by_name[name] : SpriteId{}; }
  SpriteId id_of_handle(Handle handle) const { return {handle, ids_.generations[handle]}; }
  /// Throws `Error` unless a living sprite has that name.
  SpriteId find(std::string_view name) const;
  /// The points and actuators that the scene gave it.
  std::uint32_t body_of(SpriteId sprite) const;
  void give_name(SpriteId sprite, std::string_view name);
  /// Frees the names that the host gave to sprites that have died, but for those that are `used`.
  void forget_dead_names(const std::vector<bool>& used);

  /// A blank sprite if `prototype` is 0.
  SpriteId create(Handle prototype);
  void spawn(Handle prototype, ListId list, std::uint64_t count, const std::vector<SpawnValues>& values);
  void destroy(Handle handle);

  /// Throws `Error` unless it is a property that holds a number. It comes into use if it is built in.
  PropertyId find_property(std::string_view name);
  double read(Handle handle, PropertyId id) const;
  void write(Handle handle, PropertyId id, double value);
  /// Call before the host changes a position, so that the next step's trail starts where the sprite was.
  void note_move(Handle handle);
  void drop_trail(Handle handle);
  /// After the back end has noted the positions that a step starts from.
  void restore_trails();
  void set_membership(Handle handle, ListId list, bool is_member);

 private:
  struct Move {
    SpriteId sprite;
    double xpos = 0, ypos = 0;
  };

  Handle take_handle();
  void check_room(std::uint64_t count) const;
  bool is_float(Handle handle, PropertyId id) const;
  SpriteRun copy_of(Handle prototype);

  Engine& engine_;
  Ids ids_;
  std::vector<Move> moves_;
  std::vector<std::uint32_t> move_of_;  // By handle: 1 more than its index in `moves_`, or 0.
  std::vector<ColumnView> columns_;
  std::vector<ListId> lists_;
};

}  // namespace sparkjit
