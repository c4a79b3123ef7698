#pragma once

#include <map>
#include <unordered_map>

#include "backend.hpp"
#include "collision_grid.hpp"
#include "frame.hpp"

namespace sparkjit {

/// The lists and maps that programs collide with, as the wave began.
class Obstacles {
 public:
  /// What a name stands for in one instance, and how to get from that instance's frame to its own.
  struct Target {
    const CollisionGrid* grid = nullptr;  // Null if there is nothing to hit.
    bool is_map = false;
    std::optional<Frame> frame;
  };

  /// The reference interpreter does without a `broad_phase`, so that it checks the JIT's.
  Obstacles(const Effect& effect, const Catalog& catalog, bool broad_phase)
      : effect_(effect), catalog_(catalog), broad_phase_(broad_phase) {}

  void add_map(NameId name);
  /// Before a wave.
  void update(ListId list, const ListChanges::Change& change, Backend& backend);
  /// For one of the effect's own lists and maps.
  Target find(NameId name, Word slot) const;

  /// Answers the lanes of a collision call whose bits are set. Threads may do so at once.
  static void answer(const Target& target, std::uint32_t bits, CallRow* rows, bool needs_earliest);

 private:
  struct Boxes {
    std::optional<CollisionGrid> grid;
    /// The boxes of sprites with handles. They move from the first to the second when one of them changes.
    std::vector<std::pair<Handle, std::uint32_t>> gathered;
    std::unordered_map<Handle, std::uint32_t> box_of_sprite;
  };
  using BySlot = std::map<Word, Boxes>;

  /// Returns false if the grid must be built again instead.
  bool follow(Boxes& boxes, Handle sprite, ListId list, const Backend& backend) const;
  void rebuild(BySlot& by_slot, ListId list, Backend& backend) const;

  const Effect& effect_;
  const Catalog& catalog_;
  bool broad_phase_;
  std::map<NameId, BySlot> by_name_;  // A map is the same in every instance, and is under slot 0.
};

}  // namespace sparkjit
