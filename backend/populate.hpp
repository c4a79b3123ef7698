#pragma once

#include "backend.hpp"
#include "random.hpp"

namespace sparkjit {

/// Gives distinct keys to the sprites and programs that the scene and the host make.
struct KeySource {
  Word seed = 0;
  Word serial = 0;

  static KeySource from_seed(std::uint64_t seed) {
    return {random::mix(random::mix(static_cast<Word>(seed >> 32) + 1) + static_cast<Word>(seed))};
  }
  Word next() { return random::mix(random::mix(serial++) ^ seed); }
  Word serial_of(Word key) const { return random::unmix(random::unmix(key) ^ seed); }
};

/// What a sprite with that look holds in an attribute that nothing has set.
Word starting_value(const Attribute& attribute, const Look& look);

/// Makes the sprites that an effect starts with.
class Populator {
 public:
  Populator(const Effect& effect, const Schema& schema);

  /// The named ones get the handles from `first_handle` on. `shared` holds for them all.
  void populate(Backend& backend, KeySource& keys, Handle first_handle, std::span<const Setting> shared = {});

 private:
  /// A column that is one value until some lane is given its own.
  class ColumnBuilder {
   public:
    void reset(Word value, std::uint32_t count) {
      shared_ = value;
      count_ = count;
      lanes_.clear();
    }
    Word& operator[](std::uint32_t lane) {
      if (count_ == 1) return shared_;
      if (lanes_.empty()) lanes_.assign(count_, shared_);
      return lanes_[lane];
    }
    ColumnView view() const { return lanes_.empty() ? ColumnView{.base = shared_} : simplest_view(lanes_); }

   private:
    Word shared_ = 0;
    std::uint32_t count_ = 0;
    std::vector<Word> lanes_;
  };

  struct Table {
    std::vector<Word> start;  // By column.
    bool runs_singly = false;
  };

  void fill(const SpriteEntry& entry, std::uint32_t first, std::uint32_t count, KeySource& keys);
  void apply_row(const Row& row, std::uint32_t shared_look, std::uint32_t lane);
  void apply_spread(const Setting& spread, ScalarType scalar_type, std::uint32_t count, Word seed);
  ColumnBuilder& property(PropertyId id) { return columns_[column::of(id)]; }

  const Effect& effect_;
  const Schema& schema_;
  std::optional<PropertyId> red_;
  std::vector<Table> tables_;
  std::vector<ColumnBuilder> columns_;
  std::vector<ColumnView> views_;
};

}  // namespace sparkjit
