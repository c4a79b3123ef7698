#pragma once

#include "instances.hpp"
#include "world_frame_view.hpp"

namespace sparkjit {

/// How the host reads the lists of a world.
class ListViews {
 public:
  /// The run has the sprites as their effect holds them.
  using Visitor = std::function<void(const BlockView&, const SpriteRun&)>;

  ListViews(Simulations& simulations, Instances& instances, Access& access)
      : simulations_(simulations), instances_(instances), access_(access) {}

  /// With `only_drawn`, sprites that have yet to run are not live.
  void visit(std::size_t list, bool only_drawn, const Visitor& visitor);
  std::uint64_t count(std::size_t list);

 private:
  /// What a list's last views point to.
  struct Arrays {
    std::vector<std::vector<std::uint64_t>> masks;
    std::unique_ptr<WorldFrameView> in_world;
  };

  /// Returns whether it has changed the block's mask to `live`.
  static bool hide_unrun(Simulation& simulation, const SpriteRun& run, BlockView& block,
                         std::vector<std::uint64_t>& live);

  Simulations& simulations_;
  Instances& instances_;
  Access& access_;
  std::map<std::pair<std::size_t, bool>, Arrays> arrays_;
  std::uint64_t last_version_ = std::uint64_t{1}
                                << 62;  // For effects' blocks, which change with their frames.
};

}  // namespace sparkjit
