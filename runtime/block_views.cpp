#include "block_views.hpp"

namespace sparkjit {

SpriteRun BlockViews::show(Block& block, std::uint32_t history, bool with_state) {
  if (block.version == 0) block.version = ++last_version_;
  const ScalarType scalar_type = storage_.scalar_type(block);
  const std::uint32_t columns = storage_.schema.first_past(), before_state = columns + 2 * history;
  views_.resize(before_state);
  for (ColumnId id = 0; id < before_state; ++id)
    views_[id] = block.columns[id].view(storage_.schema[id].is_float(scalar_type));
  if (const motion::StateLayout* layout = with_state ? storage_.codes[block.code].state.get() : nullptr) {
    export_state(block, *layout, storage_.catalog.programs.motion_code(block.code)->state_words());
  }
  const std::span<const ColumnView> views = views_;
  const auto [progress, ended] = storage_.progress(block);
  return {block.lanes,
          *block.lists,
          views.first(columns),
          views.subspan(columns, 2 * history),
          views.subspan(before_state),
          block.live_count,
          block.live_count == block.lanes ? nullptr : block.live().words,
          block.version,
          progress,
          ended};
}

Block& BlockViews::make_block(const SpriteRun& run) {
  BlockStore& store = storage_.blocks;
  Block& block = store.make(storage_.schema.first_local(), run.lanes);
  block.add_lanes(run.lanes);
  block.code = storage_.catalog.programs[run[column::program].bits(0)].code;
  block.alone = run.runs_singly;
  block.is_restored = run.is_restored;
  storage_.reset_locals(block);
  for (ColumnId id = 0; id < run.columns.size(); ++id) store.assign(block, block.columns[id], run[id]);
  if (!run.state.empty()) import_state(block, *storage_.codes[block.code].state, run.state);
  if (run.live != nullptr) {
    std::copy_n(run.live, words_for(run.lanes), block.live_bits.words.begin());
    block.live_count = run.live_count;
  }
  return block;
}

Block& BlockViews::make_block(std::span<Detached* const> programs, std::size_t first) {
  const auto lanes = static_cast<std::uint32_t>(std::min<std::size_t>(programs.size() - first, max_lanes));
  Block& block = storage_.blocks.make(storage_.schema.first_local(), lanes);
  block.add_lanes(lanes);
  block.code = storage_.catalog.programs[programs[0]->program].code;
  block.lists = storage_.no_lists;
  storage_.reset_locals(block);
  const motion::StateLayout& layout = *storage_.codes[block.code].state;
  transposed_.assign(block.columns.size() * lanes, 0);
  converted_.resize(layout.locals());
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    Detached& detached = *programs[first + lane];
    const auto put = [&](std::size_t id, Word value) { transposed_[id * lanes + lane] = value; };
    put(column::key, detached.key);
    // No kernel reads a look, and lanes move when some die.
    put(column::look, first + lane);
    put(column::frames, detached.frames);
    put(column::program, detached.program);
    for (PropertyId id = 0; id < detached.properties.size(); ++id)
      put(column::of(id), detached.properties[id]);
    detached.state.resize(storage_.catalog.programs.motion_code(block.code)->state_words());
    layout.import_state(detached.state, converted_);
    for (std::size_t n = 0; n < converted_.size(); ++n) put(storage_.schema.first_local() + n, converted_[n]);
    // As one that has ended, unless `read_back` finds it.
    std::ranges::fill(detached.state, 0);
    detached.state[0] = 1;
  }
  for (std::size_t id = 0; id < block.columns.size(); ++id)
    storage_.blocks.assign(block, block.columns[id], simplest_view({&transposed_[id * lanes], lanes}));
  return block;
}

void BlockViews::read_back(const Block& block, std::span<Detached* const> programs) {
  const motion::StateLayout& layout = *storage_.codes[block.code].state;
  one_sprite_.resize(layout.locals());
  block.live().for_each([&](std::uint32_t lane) {
    Detached& detached = *programs[block.columns[column::look][lane]];
    detached.destroyed_target = false;
    for (PropertyId id = 0; id < detached.properties.size(); ++id)
      detached.properties[id] = block.columns[column::of(id)][lane];
    for (std::size_t n = 0; n < one_sprite_.size(); ++n)
      one_sprite_[n] = block.columns[storage_.schema.first_local() + n][lane];
    layout.export_state(one_sprite_, detached.state);
  });
}

void BlockViews::export_state(const Block& block, const motion::StateLayout& layout, std::uint32_t words) {
  const std::span<const Column> locals = std::span(block.columns).subspan(storage_.schema.first_local());
  const bool all_alike =
      std::ranges::all_of(locals, [](const Column& column) { return column.encoding == Encoding::uniform; });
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
    storage_.blocks.assign(block, block.columns[storage_.schema.first_local() + n],
                           simplest_view({&transposed_[n * lanes], lanes}));
  }
}

}  // namespace sparkjit
