#include "populate.hpp"

#include <algorithm>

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

  ColumnView view() const { return lanes_.empty() ? ColumnView{.base = shared_} : simplest_view(lanes_); }

 private:
  Word shared_ = 0;
  std::uint32_t count_ = 0;
  std::vector<Word> lanes_;
};

class Populator {
 public:
  Populator(const SceneData& scene, KeySource& keys, Backend& backend)
      : scene_(scene),
        backend_(backend),
        key_source_(keys),
        columns_(scene.symbols.properties().size()),
        views_(columns_.size()) {
    for (const Call& call : scene.each_step) {
      if (call.single != 0) singles_.insert(call.single);
    }
  }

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
    for (Word& key : keys_) key = key_source_.next();

    const Look& look = scene_.stage.looks[entry.shared.look];
    look_.reset(entry.shared.look, count);
    for (PropertyId id = 0; id < columns_.size(); ++id)
      columns_[id].reset(starting_value(scene_.symbols, id, look), count);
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
    backend_.add({.lanes = count,
                  .lists = entry.lists,
                  .key = {keys_.data(), 0, 4},
                  .handle = {.base = entry.name != 0 ? ++last_handle_ : 0},
                  .program = {.base = entry.program},
                  .look = look_.view(),
                  .frames = {.base = static_cast<Word>(look.frames)},
                  .properties = views_,
                  .runs_singly = singles_.contains(entry.name)});
  }

  void apply_row(const Row& row, std::uint32_t shared_look, std::uint32_t lane) {
    if (row.look != shared_look) {
      look_[lane] = row.look;
      for (PropertyId part = 0; red_ && part < property::tint_names.size(); ++part) {
        columns_[*red_ + part][lane] =
            starting_value(scene_.symbols, *red_ + part, scene_.stage.looks[row.look]);
      }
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
      const Word bits = random::word(keys_[lane], key_source_.seed, site);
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
  KeySource& key_source_;
  Handle last_handle_ = 0;
  std::set<NameId> singles_;
  std::optional<PropertyId> red_ = scene_.symbols.find_property("red");
  std::vector<Word> keys_;
  ColumnBuilder look_;
  std::vector<ColumnBuilder> columns_;
  std::vector<ColumnView> views_;
};

}  // namespace

Word starting_value(const Symbols& symbols, PropertyId id, const Look& look) {
  const Property& known = symbols.properties()[id];
  const std::array tint{look.color.red, look.color.green, look.color.blue, look.color.alpha};
  const std::size_t part = std::ranges::find(property::tint_names, known.name) - property::tint_names.begin();
  return bits_of(part < tint.size() ? tint[part] : known.start());
}

void populate(const SceneData& scene, KeySource& keys, Backend& backend) {
  Populator populator(scene, keys, backend);
  for (const SpriteEntry& entry : scene.sprites) populator.add(entry);
}

}  // namespace sparkjit
