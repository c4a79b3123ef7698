#pragma once

#include "backend.hpp"

namespace sparkjit {

/// Gives distinct keys to the sprites and programs that the scene and the host make.
struct KeySource {
  Word seed = 0;
  Word serial = 0;

  static KeySource from_seed(std::uint64_t seed) {
    return {random::mix(random::mix(static_cast<Word>(seed >> 32) + 1) + static_cast<Word>(seed))};
  }
  Word next() { return random::mix(random::mix(serial++) ^ seed); }
};

/// What a sprite with that look holds in a property that nothing has set.
Word starting_value(const Symbols& symbols, PropertyId id, const Look& look);

/// Gives `backend` the sprites that the scene starts with. The named ones get the handles from 1 on.
void populate(const SceneData& scene, KeySource& keys, Backend& backend);

}  // namespace sparkjit
