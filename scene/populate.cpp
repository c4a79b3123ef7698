#include <algorithm>

#include "backend.hpp"

namespace sparkjit {
namespace {

/// A column that is one value until some lane is given its own.
class ColumnBuilder {
 public:
  void reset(Word value, std::uint32_t count) {
    shared_ = value;
    count_ = count;
    lanes_.clear();
  }

  Word& operator[](std::uint32_t lane) {
    if (lanes_.empty()) lanes_.assign(count_, shared_);
    return lanes_[lane];
  }

  ColumnView view() const {
    const bool varies = std::ranges::adjacent_find(lanes_, std::not_equal_to()) != lanes_.end();
    return varies ? ColumnView{lanes_.data(), 0, 4}
                  : ColumnView{.base = lanes_.empty() ? shared_ : lanes_[0]};
  }

 private:
  Word shared_ = 0;
  std::uint32_t count_ = 0;
  std::vector<Word> lanes_;
};

class Populator {
 public:
  Populator(const SceneData& scene, std::uint64_t seed, Backend& backend)
      : scene_(scene),
        backend_(backend),
        seed_(random::mix(random::mix(static_cast<Word>(seed >> 32) + 1) + static_cast<Word>(seed))),
        columns_(scene.symbols.properties().size()),
        views_(columns_.size()) {}

  void add(const SpriteEntry& entry) {
    // Even batches leave no small one at the end.
    const std::uint32_t batches = (entry.count + BlockView::max_lanes - 1) / BlockView::max_lanes;
    const auto edge = [&](std::uint64_t batch) { return batch * entry.count / batches; };
    for (std::uint32_t batch = 0; batch < batches; ++batch)
      add(entry, edge(batch), edge(batch + 1) - edge(batch));
  }

 private:
  void add(const SpriteEntry& entry, std::uint32_t first, std::uint32_t count) {
    keys_.resize(count);
    for (Word& key : keys_) key = random::mix(random::mix(serial_++) ^ seed_);

    const Look& look = scene_.stage.looks[entry.shared.look];
    look_.reset(entry.shared.look, count);
    for (ColumnBuilder& column : columns_) column.reset(0, count);
    if (scale_) columns_[*scale_].reset(bits_of(1), count);
    set_tint(look.color, [&](PropertyId id, Word value) { columns_[id].reset(value, count); });
    for (const Setting& setting : entry.shared.settings)
      columns_[setting.property].reset(setting.value, count);

    for (std::uint32_t lane = 0; lane < count && !entry.rows.empty(); ++lane) {
      apply_row(entry.rows[first + lane], entry.shared.look, lane);
    }
    for (const Setting& spread : entry.spread) apply_spread(spread, scene_.programs.numbers(entry.program));

    ColumnBuilder& frame = columns_[property::frame];
    if (const ColumnView view = frame.view(); view.width == 0) {
      frame.reset(wrap(view.base, look.frames), count);
    } else {
      for (std::uint32_t lane = 0; lane < count; ++lane) frame[lane] = wrap(frame[lane], look.frames);
    }
    std::ranges::transform(columns_, views_.begin(), &ColumnBuilder::view);
    backend_.add({entry, count, keys_, look_.view(), {.base = static_cast<Word>(look.frames)}, views_});
  }

  void set_tint(const Color& color, auto set) const {
    if (!red_) return;
    PropertyId id = *red_;
    for (const float part : {color.red, color.green, color.blue, color.alpha}) set(id++, bits_of(part));
  }

  void apply_row(const Row& row, std::uint32_t shared_look, std::uint32_t lane) {
    if (row.look != shared_look) {
      look_[lane] = row.look;
      set_tint(scene_.stage.looks[row.look].color,
               [&](PropertyId id, Word value) { columns_[id][lane] = value; });
    }
    for (const Setting& setting : row.settings) columns_[setting.property][lane] = setting.value;
  }

  void apply_spread(const Setting& spread, Numbers numbers) {
    const Property& target = scene_.symbols.properties()[spread.property];
    // By name, so that a draw does not depend on which other properties the scene uses.
    Word site = 0;
    for (const char letter : target.name) site = random::mix(site + static_cast<unsigned char>(letter));
    const Word reach = assembly::jitter_reach(spread.value);
    Word* values = &columns_[spread.property][0];
    for (std::size_t lane = 0; lane < keys_.size(); ++lane) {
      const Word bits = random::word(keys_[lane], seed_, site);
      if (target.is_float(numbers)) {
        const float offset = flush_denormal((2 * random::unit(bits) - 1) * float_of(spread.value));
        values[lane] = bits_of(flush_denormal(float_of(values[lane]) + offset));
      } else {
        values[lane] += mul_high(bits, 2 * reach + 1) - reach;
      }
    }
  }

  const SceneData& scene_;
  Backend& backend_;
  Word seed_;
  Word serial_ = 0;
  std::optional<PropertyId> scale_ = scene_.symbols.find_property("scale");
  std::optional<PropertyId> red_ = scene_.symbols.find_property("red");
  std::vector<Word> keys_;
  ColumnBuilder look_;
  std::vector<ColumnBuilder> columns_;
  std::vector<ColumnView> views_;
};

}  // namespace

void populate(const SceneData& scene, std::uint64_t seed, Backend& backend) {
  Populator populator(scene, seed, backend);
  for (const SpriteEntry& entry : scene.sprites) populator.add(entry);
}

}  // namespace sparkjit
