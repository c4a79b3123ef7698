#include "populate.hpp"

#include <set>

namespace sparkjit {

Word starting_value(const Attribute& attribute, const Look& look) {
  const std::array tint{look.color.red, look.color.green, look.color.blue, look.color.alpha};
  const std::size_t part =
      std::ranges::find(property::tint_names, attribute.name) - property::tint_names.begin();
  return part < tint.size() ? bits_of(tint[part]) : attribute.start;
}

Populator::Populator(const Effect& effect, const Schema& schema)
    : effect_(effect),
      schema_(schema),
      red_(schema.find("red")),
      columns_(schema.first_past()),
      views_(columns_.size()) {
  std::set<NameId> singles;
  for (const Call& call : effect.each_step) {
    if (call.single != 0) singles.insert(call.single);
  }
  for (const SpriteEntry& entry : effect.sprites) {
    const Look& look = effect.stage.looks[entry.shared.look];
    // The singles of instances stay together, since there may be very many.
    Table& table = tables_.emplace_back(
        Table{{}, singles.contains(entry.name) && !effect.catalog.facts->has_instances()});
    for (const Attribute& attribute : schema.attributes())
      table.start.push_back(starting_value(attribute, look));
    table.start[column::look] = entry.shared.look;
    table.start[column::frames] = look.frames;
    table.start[column::program] = entry.program;
    for (const Setting& setting : entry.shared.settings)
      table.start[column::of(setting.property)] = setting.value;
    if (effect.catalog.facts->has_instances())
      table.start[column::of(schema.origin())] =
          static_cast<Word>(entry.lists.empty() ? Origin::prototype : Origin::root);
  }
}

void Populator::populate(Backend& backend, KeySource& keys, Handle first_handle,
                         std::span<const Setting> shared) {
  for (std::size_t index = 0; index < tables_.size(); ++index) {
    const SpriteEntry& entry = effect_.sprites[index];
    Table& table = tables_[index];
    table.start[column::handle] = entry.name != 0 ? first_handle++ : 0;
    for (const Setting& setting : shared) table.start[column::of(setting.property)] = setting.value;
    // Even batches leave no small one at the end.
    const std::uint64_t batches = (entry.count + BlockView::max_lanes - 1) / BlockView::max_lanes;
    for (std::uint64_t batch = 0; batch < batches; ++batch) {
      const std::uint32_t first = batch * entry.count / batches,
                          count = (batch + 1) * entry.count / batches - first;
      for (ColumnId id = 0; id < columns_.size(); ++id) columns_[id].reset(table.start[id], count);
      fill(entry, first, count, keys);
      std::ranges::transform(columns_, views_.begin(), &ColumnBuilder::view);
      backend.add(
          {.lanes = count, .lists = entry.lists, .columns = views_, .runs_singly = table.runs_singly});
    }
  }
}

void Populator::fill(const SpriteEntry& entry, std::uint32_t first, std::uint32_t count, KeySource& keys) {
  for (Word& key : std::span(&columns_[column::key][0], count)) key = keys.next();
  for (std::uint32_t lane = 0; lane < count && !entry.rows.empty(); ++lane)
    apply_row(entry.rows[first + lane], entry.shared.look, lane);
  for (const Setting& spread : entry.spread)
    apply_spread(spread, effect_.catalog.programs.scalar_type(entry.program), count, keys.seed);
  ColumnBuilder& frame = property(property::frame);
  const Word frames = effect_.stage.looks[entry.shared.look].frames;
  if (const ColumnView view = frame.view(); view.width == 0) {
    frame.reset(wrap(view.base, frames), count);
  } else {
    for (std::uint32_t lane = 0; lane < count; ++lane) frame[lane] = wrap(frame[lane], frames);
  }
}

void Populator::apply_row(const Row& row, std::uint32_t shared_look, std::uint32_t lane) {
  if (row.look != shared_look) {
    columns_[column::look][lane] = row.look;
    for (PropertyId part = 0; red_ && part < property::tint_names.size(); ++part)
      property(*red_ + part)[lane] =
          starting_value(schema_.properties()[*red_ + part], effect_.stage.looks[row.look]);
  }
  for (const Setting& setting : row.settings) property(setting.property)[lane] = setting.value;
}

void Populator::apply_spread(const Setting& spread, ScalarType scalar_type, std::uint32_t count, Word seed) {
  const Attribute& target = schema_.properties()[spread.property];
  // By name, so that a draw does not depend on which other properties the scene uses.
  Word site = 0;
  for (const char letter : target.name) site = random::mix(site + static_cast<unsigned char>(letter));
  const Word reach = assembly::jitter_reach(spread.value);
  const Word* const keys = &columns_[column::key][0];
  Word* const values = &property(spread.property)[0];
  for (std::size_t lane = 0; lane < count; ++lane) {
    const Word bits = random::word(keys[lane], seed, site);
    if (target.is_float(scalar_type)) {
      const float offset = flush_denormal((2 * random::unit(bits) - 1) * float_of(spread.value));
      values[lane] = bits_of(flush_denormal(float_of(values[lane]) + offset));
    } else {
      values[lane] += mul_high(bits, 2 * reach + 1) - reach;
    }
  }
}

}  // namespace sparkjit
