#pragma once

#include "backend.hpp"
#include "collision_grid.hpp"

namespace sparkjit {

/// The lists and maps that programs collide with, as the wave began.
class Obstacles {
 public:
  /// The reference interpreter does without a `broad_phase`, so that it checks the JIT's.
  Obstacles(const SceneData& scene, bool broad_phase) : scene_(scene), broad_phase_(broad_phase) {}

  void add_map(NameId name);
  /// Before a wave.
  void update(ListId list, const ListChanges::Change& change, Backend& backend);
  /// Answers a collision call. Threads may do so at once.
  void answer(std::uint32_t bits, CallRow* rows, bool needs_earliest) const;

 private:
  struct Target {
    std::optional<CollisionGrid> grid;
    /// The boxes of sprites with handles. They move from the first to the second when one of them changes.
    std::vector<std::pair<Handle, std::uint32_t>> gathered;
    std::unordered_map<Handle, std::uint32_t> box_of_sprite;
  };

  /// Returns false if the grid must be built again instead.
  bool follow(Target& target, Handle sprite, ListId list, const Backend& backend) const;
  void rebuild(Target& target, ListId list, Backend& backend) const;

  const SceneData& scene_;
  bool broad_phase_;
  std::map<NameId, Target> targets_;
};

}  // namespace sparkjit
