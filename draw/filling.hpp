#pragma once

#include "bins.hpp"
#include "sparkjit/options.hpp"

namespace sparkjit::drawing {

/// Changes the light of a tile.
struct Filling {
  static const Filling& on(Isa isa);

  void (*clear)(const Tile& tile, const Color& background);
  /// Draws the records. The atlas's pixels must be followed by `atlas_padding` more bytes.
  void (*fill)(const Tile& tile, const Bins::Run& run, const Image& atlas);
  void (*clamp_to_white)(const Tile& tile);
};

/// A filter reads texels past the last one, and gives them no weight.
inline std::size_t atlas_padding(const Image& atlas) { return std::size_t{4} * (atlas.width + 1); }

}  // namespace sparkjit::drawing
