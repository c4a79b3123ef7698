#include "column_backend.hpp"

#include "block_editor.hpp"
#include "block_snapshot.hpp"
#include "block_views.hpp"
#include "headings.hpp"
#include "wave_runner.hpp"

namespace sparkjit {

struct ColumnBackendMaker::Shared {
  Shared(const WorldOptions& options, CompilerMaker make_compiler)
      : policy{{options.isa, options.kernels},
               options.backend,
               make_compiler,
               options.testing.evaluated_calls,
               options.testing.any_path_is_hot},
        threads_for_any_wave(options.testing.threads_for_any_wave),
        pool(options.threads),
        blocks(lane_ops(options.isa)) {}

  KernelPolicy policy;
  bool threads_for_any_wave;
  ThreadPool pool;
  BlockStore blocks;
};

namespace {

using Location = NamedSprites::Location;

class ColumnBackend final : public Backend {
 public:
  ColumnBackend(const BackendContext& context, std::shared_ptr<ColumnBackendMaker::Shared> shared)
      : catalog_(context.catalog),
        changes_(context.environment.list_changes),
        shared_(std::move(shared)),
        storage_(context, shared_->blocks, shared_->policy),
        waves_(storage_, shared_->pool, shared_->threads_for_any_wave),
        router_(storage_, waves_.log()),
        views_(storage_) {}

  void sync() override {
    storage_.sync();
    backwards_.resize(catalog_.symbols.lists().size());
  }

  void renumber(const Renumbering& ids) override {
    recycle_run_blocks();
    storage_.renumber(ids);
  }

  void add(const SpriteRun& run) override {
    if (run.lanes == 1 && add_in_place(run)) return;
    changes_.note(run.lists);
    Block& block = views_.make_block(run);
    lists_.assign(run.lists.begin(), run.lists.end());
    block.lists = storage_.groups.intern(lists_);
    storage_.live += block.live_count;
    storage_.narrow_columns(block);
    // Specialising a long program takes milliseconds, which a step should not spend.
    if (block.lanes >= small_block && block.code != 0 && !run.is_restored)
      storage_.kernels.kernel({block.code, 0, storage_.scalar_type(block)}, block.columns, block.lanes);
    storage_.named.locate(block);
    storage_.groups.adopt_with_past(block, run.past);
  }

  void watch(NameId name, Handle handle) override {
    storage_.named.watch(name, handle);
    storage_.tables.invalidate();
  }
  void unwatch(NameId name) override { storage_.named.unwatch(name); }

  void forget_watches() override {
    storage_.named.forget_watches();
    storage_.tables.invalidate();
  }

  void begin_step() override {
    storage_.groups.record_positions();
    if (const std::optional<PropertyId> heading = catalog_.schema.heading())
      record_headings(storage_, *heading);
  }

  WaveResult run_single(Handle handle, Word salt) override {
    const Location home = storage_.named[handle];
    if (home.block == nullptr || home.block->code == 0) return {};
    changes_.note(*home.block->lists, handle);
    waves_.tasks().assign(1, home.block->lanes == 1 ? home.block : &borrow_to_run(home));
    waves_.run(salt);
    if (waves_.tasks()[0] != home.block) give_back(*waves_.tasks()[0], home, handle);
    return waves_.end();
  }

  WaveResult run_detached(std::span<Detached* const> programs) override {
    std::vector<Block*>& tasks = waves_.tasks();
    tasks.clear();
    for (std::size_t first = 0; first < programs.size(); first += max_lanes) {
      tasks.push_back(&views_.make_block(programs, first));
      tasks.back()->group = &nowhere_;
    }
    waves_.run(0);
    waves_.log().deaths = 0;
    for (Detached* detached : programs) detached->destroyed_target = true;
    for (Block* block : tasks) {
      views_.read_back(*block, programs);
      storage_.blocks.recycle(*block);
    }
    return waves_.end();
  }

  WaveResult run_members(ListId list, Word salt) override {
    std::vector<Block*>& tasks = waves_.tasks();
    tasks.clear();
    storage_.groups.tidy();
    for (const Group* group : storage_.groups.of_list(list)) {
      if (group->blocks.empty() || group->code == 0) continue;
      for (Block* block : group->blocks) tasks.push_back(block);
      changes_.note(*group->lists);
    }
    // Each sweep starts where the last one ended, on what is still in the cache.
    waves_.run(salt, (backwards_[list] ^= 1) != 0);
    return waves_.end(list);
  }

  WaveResult run_joiners(ListId list, Word salt) override {
    waves_.take_joiners();
    for (const Block* block : waves_.tasks()) changes_.note(*block->lists);
    waves_.run(salt);
    return waves_.end(list);
  }

  bool is_alive(Handle handle) const override { return storage_.named[handle].block != nullptr; }
  ScalarType scalar_type(Handle handle) const override {
    return storage_.scalar_type(*storage_.named[handle].block);
  }

  SpriteFacts facts(Handle handle) const override {
    const Location sprite = storage_.named[handle];
    const auto [progress, ended] = storage_.progress(*sprite.block);
    return {sprite[column::program], sprite[column::look], sprite[column::frames],
            *sprite.block->lists,    sprite[column::key],  progress.bits(sprite.lane) == ended};
  }

  Word get(Handle handle, PropertyId id) const override { return storage_.named[handle][column::of(id)]; }
  Word get_slot(Handle handle, motion::SlotId slot) const override {
    const Location sprite = storage_.named[handle];
    const motion::Slot& kept = catalog_.programs.motion_code(sprite.block->code)->slots[slot];
    return sprite[storage_.schema.first_local() + storage_.codes[sprite.block->code].state->local_of(kept)];
  }

  void set(Handle handle, PropertyId id, Word value) override { set_column(handle, column::of(id), value); }
  void set_frames(Handle handle, Word frames) override { set_column(handle, column::frames, frames); }

  std::vector<Word> past(Handle handle) const override {
    const Location sprite = storage_.named[handle];
    std::vector<Word> words(2 * sprite.block->history);
    for (std::uint32_t n = 0; n < words.size(); ++n) words[n] = sprite[storage_.schema.first_past() + n];
    return words;
  }

  void set_past(Handle handle, std::uint32_t steps, Word xpos, Word ypos) override {
    for (std::uint32_t n = 0; n < 2 * std::min(steps, storage_.named[handle].block->group->history); ++n) {
      set_column(handle, storage_.schema.first_past() + n, n % 2 == 0 ? xpos : ypos);
    }
  }

  void set_program(Handle handle, ProgramId program) override {
    Block& block = take(handle);
    storage_.give_program(block, program);
    put_back(block, handle);
  }

  void set_lists(Handle handle, std::span<const ListId> lists) override {
    Block& block = take(handle);
    lists_.assign(lists.begin(), lists.end());
    block.lists = storage_.groups.intern(lists_);
    put_back(block, handle);
  }

  void destroy(Handle handle) override {
    changes_.note(*storage_.named[handle].block->lists, handle);
    remove(storage_.named[handle]);
    storage_.named.move(handle, {});
    storage_.named.publish(handle);
    --storage_.live;
  }

  void empty_list(ListId list) override {
    storage_.groups.tidy();
    for (Group* group : storage_.groups.of_list(list)) {
      changes_.note(*group->lists);
      waves_.log().untidy.push_back(group);
      for (Block* block : group->blocks) router_.leave(*block, list);
    }
    waves_.end();
  }

  std::uint64_t live() const override { return storage_.live; }
  std::uint64_t threaded_waves() const override { return waves_.threaded_waves(); }

  std::uint64_t count(ListId list) const override {
    std::uint64_t members = 0;
    for (const Group* group : storage_.groups.of_list(list)) {
      for (const Block* block : group->blocks) members += block->live_count;
    }
    return members;
  }

  void visit_list(ListId list, const RunVisitor& visitor) override {
    for (const Group* group : storage_.groups.of_list(list))
      visit(*group, storage_.context.history_of(list), false, visitor);
  }

  void visit_all(bool with_state, const RunVisitor& visitor) override {
    for (const Group& group : storage_.groups.all()) visit(group, group.history, with_state, visitor);
  }

  void edit(std::optional<ListId> list, const RunChange& change) override {
    const auto edit_group = [&](const Group& group) {
      for (Block* block : group.blocks) {
        if (block->live_count == 0) continue;
        BlockEditor editor(storage_, *block);
        change(views_.show(*block, group.history, false), editor);
        editor.finish();
      }
    };
    if (list) {
      for (const Group* group : storage_.groups.of_list(*list)) edit_group(*group);
    } else {
      std::ranges::for_each(storage_.groups.all(), edit_group);
    }
    storage_.groups.tidy();
  }

  void save(std::unique_ptr<SpriteSnapshot>& snapshot) override {
    if (dynamic_cast<BlockSnapshot*>(snapshot.get()) == nullptr) snapshot = std::make_unique<BlockSnapshot>();
    static_cast<BlockSnapshot&>(*snapshot).take(storage_);
  }

  void restore(const SpriteSnapshot& snapshot) override {
    clear();
    static_cast<const BlockSnapshot&>(snapshot).restore(storage_);
  }

  void clear() override {
    recycle_run_blocks();
    storage_.groups.clear();
    storage_.named.clear();
    storage_.tables.invalidate();
    storage_.live = 0;
  }

 private:
  void recycle_run_blocks() {
    for (Block* block : std::exchange(run_blocks_, {})) {
      if (block != nullptr) storage_.blocks.recycle(*block);
    }
  }

  void visit(const Group& group, std::uint32_t history, bool with_state, const RunVisitor& visitor) {
    for (Block* block : group.blocks) {
      if (block->live_count > 0) visitor(views_.show(*block, history, with_state));
    }
  }

  void set_column(Handle handle, ColumnId id, Word value) {
    const Location sprite = storage_.named[handle];
    changes_.note(*sprite.block->lists, handle);
    storage_.blocks.set(*sprite.block, id, sprite.lane, value);
    storage_.named.publish(handle);
  }

  /// The host and instances make sprites one by one. Those go straight to the end of their group's last
  /// block.
  bool add_in_place(const SpriteRun& run) {
    if (!run.past.empty() || !run.state.empty() || run.runs_singly || run.live != nullptr) return false;
    lists_.assign(run.lists.begin(), run.lists.end());
    Block* const block =
        storage_.groups.open_block(catalog_.programs[run[column::program].bits(0)].code,
                                   lists_.empty() ? storage_.no_lists : storage_.groups.intern(lists_));
    if (block == nullptr) return false;
    changes_.note(run.lists);
    const std::uint32_t lane = storage_.blocks.add_lane(*block);
    ColumnId id = 0;
    const auto put = [&](const ColumnView& value) {
      storage_.blocks.fill_lane(*block, id++, lane, value.bits(0));
    };
    std::ranges::for_each(run.columns, put);
    for (std::uint32_t n = 0; n < 2 * block->history; ++n) put(run.property(n % 2));
    for (id = storage_.schema.first_local(); id < block->columns.size();) put({});
    storage_.named.locate(*block, lane);
    ++storage_.live;
    return true;
  }

  /// As `borrow`, in the block that the last sprite of that code ran in, which has its kernel and arrays.
  Block& borrow_to_run(const Location& sprite) {
    const Block& home = *sprite.block;
    if (home.code >= run_blocks_.size()) run_blocks_.resize(catalog_.programs.code_count());
    Block* const block = std::exchange(run_blocks_[home.code], nullptr);
    if (block == nullptr) return borrow(sprite);
    for (ColumnId id = 0; id < home.columns.size(); ++id)
      BlockStore::set_only_lane(block->columns[id], sprite[id]);
    block->lists = home.lists;
    block->history = home.history;
    block->has_watched = home.has_watched;
    storage_.named.move(sprite[column::handle], {block, 0});
    return *block;
  }

  /// A copy of one sprite as a block of its own, which takes over its handle.
  Block& borrow(const Location& sprite) {
    const Block& home = *sprite.block;
    Block& block = storage_.blocks.make(home.columns.size(), 1);
    block.add_lanes(1);
    for (ColumnId id = 0; id < home.columns.size(); ++id) block.columns[id].base = sprite[id];
    block.code = home.code;
    block.lists = home.lists;
    block.history = home.history;
    block.group = &nowhere_;
    storage_.named.locate(block);
    return block;
  }

  /// A sprite that kept its program and lists goes back to its lane, and so keeps its place in the order.
  void give_back(Block& block, const Location& home, Handle handle) {
    const bool has_left = block.group == nullptr;
    if (has_left || block.live_count == 0) {
      remove(home);
      if (!has_left) storage_.blocks.recycle(block);
      return;
    }
    for (const ir::ColumnUse& use : block.kernel->columns)
      storage_.blocks.set(*home.block, use.column, home.lane, block.columns[use.column][0]);
    storage_.blocks.set(*home.block, column::first_step, home.lane, 0);
    storage_.named.move(handle, home);
    for (SwapRequest& request : waves_.log().swaps) {
      if (request.sprite.block == &block) request.sprite = home;
    }
    run_blocks_[block.code] = &block;
  }

  Block& take(Handle handle) {
    const Location sprite = storage_.named[handle];
    changes_.note(*sprite.block->lists, handle);
    Block& block = borrow(sprite);
    remove(sprite);
    return block;
  }

  void put_back(Block& block, Handle handle) {
    changes_.note(*block.lists, handle);
    storage_.groups.adopt(block);
    storage_.named.publish(handle);
  }

  void remove(const Location& sprite) {
    LaneBits bits;
    Block& block = *sprite.block;
    block.remove(bits.set(std::array{sprite.lane}));
    storage_.groups.note_loss(block);
  }

  const Catalog& catalog_;
  ListChanges& changes_;
  std::shared_ptr<ColumnBackendMaker::Shared> shared_;
  Storage storage_;
  WaveRunner waves_;
  Router router_;
  BlockViews views_;
  Group nowhere_;                        // For blocks that are only run.
  std::vector<Block*> run_blocks_;       // By code: one that a single sprite has run in, or null.
  std::vector<std::uint8_t> backwards_;  // By list.
  ListSet lists_;
};

}  // namespace

ColumnBackendMaker::ColumnBackendMaker(const WorldOptions& options, CompilerMaker make_compiler)
    : shared_(std::make_shared<Shared>(options, make_compiler)) {}

std::unique_ptr<Backend> ColumnBackendMaker::operator()(const BackendContext& context) const {
  return std::make_unique<ColumnBackend>(context, shared_);
}

}  // namespace sparkjit
