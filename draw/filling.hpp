#pragma once

#include "bins.hpp"
#include "sparkjit/options.hpp"
#include "texel_pairs.hpp"

namespace sparkjit::drawing {

/// Changes the light of a tile.
struct Filling {
  static const Filling& on(Isa isa);

  void (*clear)(const Tile& tile, const Color& background);
  void (*fill)(const Tile& tile, const Bins::Run& run, const TexelPairs& atlas);
  void (*clamp_to_white)(const Tile& tile);
};

}  // namespace sparkjit::drawing
