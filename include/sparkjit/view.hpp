#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "sparkjit/block.hpp"
#include "sparkjit/stage.hpp"

namespace sparkjit {

class World;

/// What one picture shows.
struct View {
  std::array<std::uint32_t, 2> size{};  ///< In pixels.
  std::array<float, 2> center{};        ///< The place in the world at the picture's middle.
  float zoom = 1;                       ///< Pixels for one unit of the world.
  float rotation = 0;                   ///< As `Camera::rotation`.
                       /// Shows the moment this much of a step ago, from 0 to 1. Needs `Trails::all`. The
                       /// camera too goes back,
  /// by its `moves`.
  float lag = 0;
  bool blur = true;
  /// How far `center` has moved since one step ago, two steps ago, and so on. Blur leaves that out. Before
  /// the last of them the camera counts as having gone at the same pace, and with none as still.
  std::vector<std::array<float, 2>> moves;

  /// The stage through its own camera, scaled to fit a picture of `size`, by default the stage's.
  static View of(const Stage& stage, std::array<std::uint32_t, 2> size = {});
  /// The same, moving with the sprite that the camera follows.
  static View of(const World& world, std::array<std::uint32_t, 2> size = {});
  /// The scale at which a stage of one size fits a picture of another.
  static float fit(std::array<std::uint32_t, 2> stage, std::array<std::uint32_t, 2> picture);

  /// `center`, as it was `lag` ago.
  std::array<float, 2> shown_center() const;
  /// The place in the world under a point of the picture.
  std::array<float, 2> to_world(std::array<float, 2> pixel) const;
};

/// Shows the blocks of one list in draw order, as `World::visit_drawn` does. Their arrays must last until
/// the call that was given the source returns.
using BlockSource = std::function<void(std::size_t list, const std::function<void(const BlockView&)>&)>;

/// What the last picture cost.
struct DrawStatistics {
  std::uint64_t sprites = 0;
  std::uint64_t draws = 0;
  std::uint64_t bytes_sent = 0;
  double submit_seconds = 0;  ///< The time in the call that drew it, which is not waiting for a device.
  std::uint64_t summed = 0;   ///< Of the draws, those that the compute pass made.
};

}  // namespace sparkjit
