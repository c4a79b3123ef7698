#include "state_hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <limits>

namespace sparkjit {

std::uint64_t hash_state(Backend& backend) {
  std::uint64_t sum = 0;
  std::vector<Word> words;
  backend.visit_all([&](const SpriteRun& run) {
    const std::uint64_t seed =
        XXH3_64bits_withSeed(run.lists.data(), run.lists.size_bytes(), run.properties[0].is_float);
    const BlockView lanes{.live = run.live};
    words.resize(run.properties.size());
    for (std::uint32_t lane = 0; lane < run.lanes; ++lane) {
      if (!lanes.is_live(lane)) continue;
      std::ranges::transform(run.properties, words.begin(), [&](const ColumnView& column) {
        const Word bits = column.bits(lane);
        return column.is_float && std::isnan(float_of(bits))
                   ? bits_of(std::numeric_limits<float>::quiet_NaN())
                   : bits;
      });
      sum += XXH3_64bits_withSeed(words.data(), words.size() * sizeof(Word), seed);
    }
  });
  return sum;
}

}  // namespace sparkjit
