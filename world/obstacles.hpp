#pragma once

#include "backend.hpp"
#include "collision_grid.hpp"

namespace sparkjit {

/// The lists and maps that programs collide with, as the wave began.
class Obstacles {
 public:
  /// The reference interpreter does without a `broad_phase`, so that it checks the JIT's.
  Obstacles(const SceneData& scene, bool broad_phase) : scene_(scene), broad_phase_(broad_phase) {}

  /// Before a wave: rebuilds what has changed.
  void refresh(Backend& backend);
  void forget() { targets_.clear(); }
  /// Answers a collision call. Threads may do so at once.
  void answer(std::uint32_t bits, CallRow* rows, bool needs_earliest) const;

 private:
  struct Target {
    std::optional<CollisionGrid> grid;
    std::vector<std::uint64_t> versions;
  };

  CollisionGrid grid_of(ListId list, Backend& backend) const;

  const SceneData& scene_;
  bool broad_phase_;
  std::map<NameId, Target> targets_;
  std::vector<std::uint64_t> versions_;
};

}  // namespace sparkjit
