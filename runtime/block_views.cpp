#include "block_views.hpp"

namespace sparkjit {

SpriteRun BlockViews::show(Block& block, std::uint32_t history, bool with_state) {
  if (block.version == 0) block.version = ++last_version_;
  const Numbers numbers = storage_.numbers(block);
  const std::uint32_t properties = storage_.layout.properties, before_state = properties + 2 * history;
  views_.clear();
  for (PropertyId id = 0; id < before_state; ++id) {
    const Property& type = storage_.scene.symbols.properties()[id < properties ? id : property::xpos];
    views_.push_back(block.columns[column::of(id)].view(type.is_float(numbers)));
  }
  if (const motion::StateLayout* layout = with_state ? storage_.codes[block.code].state.get() : nullptr) {
    export_state(block, *layout, storage_.scene.programs.motion_code(block.code)->state_words());
  }
  const auto view = [&](ColumnId id) { return block.columns[id].view(); };
  const std::span<const ColumnView> views = views_;
  return {block.lanes,
          *block.lists,
          view(column::key),
          view(column::handle),
          view(column::program),
          view(column::look),
          view(column::frames),
          views.first(properties),
          views.subspan(properties, 2 * history),
          views.subspan(before_state),
          block.live_count,
          block.live_count == block.lanes ? nullptr : block.live().words,
          block.version};
}

Block& BlockViews::make_block(const SpriteRun& run) {
  BlockStore& store = storage_.blocks;
  Block& block = store.make(storage_.layout.first_local(), run.lanes);
  block.add_lanes(run.lanes);
  block.code = storage_.scene.programs[run.program.bits(0)].code;
  block.alone = run.runs_singly;
  storage_.reset_locals(block);
  const std::array fixed{run.key, run.handle, run.look, run.frames, run.program};
  for (ColumnId id = 0; id < fixed.size(); ++id) store.assign(block, block.columns[id], fixed[id]);
  for (PropertyId id = 0; id < run.properties.size(); ++id)
    store.assign(block, block.columns[column::of(id)], run.properties[id]);
  if (!run.state.empty()) import_state(block, *storage_.codes[block.code].state, run.state);
  if (run.live != nullptr) {
    std::copy_n(run.live, words_for(run.lanes), block.live_bits.words.begin());
    block.live_count = run.live_count;
  }
  return block;
}

void BlockViews::export_state(const Block& block, const motion::StateLayout& layout, std::uint32_t words) {
  const std::span<const Column> locals = std::span(block.columns).subspan(storage_.layout.first_local());
  const bool all_alike =
      std::ranges::all_of(locals, [](const Column& column) { return column.form == Form::uniform; });
  const std::size_t lanes = all_alike ? 1 : block.lanes;
  one_sprite_.resize(locals.size());
  converted_.resize(words);
  transposed_.resize(words * lanes);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    for (std::size_t n = 0; n < locals.size(); ++n) one_sprite_[n] = locals[n][lane];
    layout.export_state(one_sprite_, converted_);
    for (std::size_t n = 0; n < words; ++n) transposed_[n * lanes + lane] = converted_[n];
  }
  for (std::size_t n = 0; n < words; ++n)
    views_.push_back(all_alike ? ColumnView{.base = transposed_[n]}
                               : ColumnView{&transposed_[n * lanes], 0, 4});
}

void BlockViews::import_state(Block& block, const motion::StateLayout& layout,
                              std::span<const ColumnView> state) {
  const std::size_t lanes =
      std::ranges::all_of(state, [](const ColumnView& column) { return column.width == 0; }) ? 1
                                                                                             : block.lanes;
  one_sprite_.resize(state.size());
  converted_.resize(layout.locals());
  transposed_.resize(layout.locals() * lanes);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    for (std::size_t n = 0; n < state.size(); ++n) one_sprite_[n] = state[n].bits(lane);
    layout.import_state(one_sprite_, converted_);
    for (std::size_t n = 0; n < converted_.size(); ++n) transposed_[n * lanes + lane] = converted_[n];
  }
  for (std::size_t n = 0; n < converted_.size(); ++n) {
    storage_.blocks.assign(block, block.columns[storage_.layout.first_local() + n],
                           simplest_view({&transposed_[n * lanes], lanes}));
  }
}

}  // namespace sparkjit
