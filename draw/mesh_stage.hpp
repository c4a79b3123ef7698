#pragma once

#include "meshing.hpp"

namespace sparkjit::drawing {

/// A stage for a renderer that can only put textures on triangles: its atlas has the shapes too.
struct MeshStage {
  MeshStage(const Stage& stage, const Meshing& meshing);

  BakedStage baked;
  ShapePictures shapes{};
  Image straight_atlas;
};

}  // namespace sparkjit::drawing
