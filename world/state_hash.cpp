#include "state_hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <numeric>

#include "values.hpp"

namespace sparkjit {

std::uint64_t hash_state(Backend& backend, const Symbols& symbols) {
  // Properties and names are numbered as a scene meets them, so only their spellings may count.
  const std::vector<Property>& properties = symbols.properties();
  std::vector<PropertyId> order(properties.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin() + property::standard_count, order.end(),
            [&](PropertyId a, PropertyId b) { return properties[a].name < properties[b].name; });
  const auto word_of = [&](PropertyId id, const ColumnView& column, std::uint32_t lane) {
    const Word bits = column.bits(lane);
    if (properties[id].type != PropertyType::name) return column.is_float ? canonical(bits) : bits;
    const std::string name = fold_case(symbols.spelling(bits));
    return static_cast<Word>(XXH3_64bits(name.data(), name.size()));
  };

  std::uint64_t sum = 0;
  std::vector<Word> words(order.size());
  backend.visit_all(false, [&](const SpriteRun& run) {
    const std::uint64_t seed =
        XXH3_64bits_withSeed(run.lists.data(), run.lists.size_bytes(), run.properties[0].is_float ? 1 : 0);
    run.for_each_live([&](std::uint32_t lane) {
      std::ranges::transform(order, words.begin(),
                             [&](PropertyId id) { return word_of(id, run.properties[id], lane); });
      sum += XXH3_64bits_withSeed(words.data(), words.size() * sizeof(Word), seed);
    });
  });
  return sum;
}

}  // namespace sparkjit
