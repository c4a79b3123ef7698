#include "column_backend.hpp"

#include "crew.hpp"
#include "swaps.hpp"
#include "worker.hpp"

namespace sparkjit {
namespace {

/// Lanes times their kernels' cost. Below this, waking threads costs more than they give.
constexpr std::uint64_t least_work_to_share = 2'500'000;
constexpr std::uint32_t guessed_cost = 16;

class ColumnBackend final : public Backend {
 public:
  ColumnBackend(const SceneData& scene, const WorldOptions& options, KernelCompiler& compiler)
      : scene_(scene),
        trails_(options.trails),
        storage_(scene, options.trails, options.isa, compiler),
        crew_(options.threads),
        runs_singly_(scene.symbols.name_count()),
        backwards_(scene.stage.lists.size()) {
    for (unsigned n = 0; n < crew_.size(); ++n) workers_.push_back(std::make_unique<Worker>(storage_));
    for (const Call& call : scene.each_step) runs_singly_[call.single] = call.single != 0;
  }

  void add(const Batch& batch) override {
    BlockStore& store = storage_.blocks;
    Block& block = store.make(storage_.layout.first_local(), batch.count);
    block.add_lanes(batch.count);
    block.code = scene_.programs[batch.entry.program].code;
    block.lists = storage_.groups.intern(batch.entry.lists);
    block.newborn = true;
    block.alone = runs_singly_[batch.entry.name];
    const Handle handle = storage_.named.handle_of(batch.entry.name);
    block.columns[column::handle].base = handle;
    block.columns[column::program].base = batch.entry.program;
    store.assign(block, block.columns[column::key], {batch.keys.data(), 0, 4});
    store.assign(block, block.columns[column::look], batch.look);
    store.assign(block, block.columns[column::frames], batch.frames);
    for (PropertyId id = 0; id < batch.properties.size(); ++id) {
      store.assign(block, block.columns[column::of(id)], batch.properties[id]);
    }
    storage_.reset_locals(block);
    storage_.narrow_columns(block);
    storage_.named.locate(block);
    storage_.groups.adopt(block, false);
    storage_.named.publish(handle);
    live_ += batch.count;
  }

  void begin_step() override { storage_.groups.record_positions(); }

  WaveResult run_single(NameId sprite, Word salt) override {
    tasks_.clear();
    Block* const block = storage_.named[storage_.named.handle_of(sprite)].block;
    if (block != nullptr && block->code != 0) tasks_.push_back(block);
    return run_wave(salt, std::nullopt, false);
  }

  WaveResult run_members(ListId list, Word salt) override {
    tasks_.clear();
    for (const Group* group : storage_.groups.of_list(list)) {
      if (group->blocks.empty() || group->blocks[0]->code == 0) continue;
      tasks_.insert(tasks_.end(), group->blocks.begin(), group->blocks.end());
    }
    // Each sweep starts where the last one ended, on what is still in the cache.
    return run_wave(salt, list, (backwards_[list] ^= 1) != 0);
  }

  WaveResult run_joiners(ListId list, Word salt) override {
    tasks_.swap(joiners_);
    std::erase_if(tasks_, [](const Block* block) { return block->code == 0; });
    return run_wave(salt, list, false);
  }

  std::uint64_t live() const override { return live_; }
  CompileCosts compile_costs() const override { return storage_.kernels.costs(); }

  void visit_list(ListId list, const RunVisitor& visitor) override {
    for (const Group* group : storage_.groups.of_list(list)) {
      for (Block* block : group->blocks) visitor(show(*block, history_of(scene_.stage.lists[list], trails_)));
    }
  }

  void visit_all(const RunVisitor& visitor) override {
    for (const Group& group : storage_.groups.all()) {
      for (Block* block : group.blocks) visitor(show(*block, 0));
    }
  }

  void visit_named(NameId sprite,
                   const std::function<void(const SpriteRun&, std::size_t)>& visitor) override {
    const auto [block, lane] = storage_.named[storage_.named.handle_of(sprite)];
    if (block != nullptr) visitor(show(*block, 0), lane);
  }

 private:
  WaveResult run_wave(Word salt, std::optional<ListId> list, bool backwards) {
    storage_.tables.set_input(input::wave_salt, salt);
    const auto tasks = static_cast<std::uint32_t>(tasks_.size());
    WaveLog& log = workers_[0]->log();
    if (is_worth_sharing()) {
      crew_.share(tasks, backwards, [this](unsigned thread, std::uint32_t task) {
        workers_[thread]->run(*tasks_[task], task);
      });
      for (std::size_t thread = 1; thread < workers_.size(); ++thread) log.take_from(workers_[thread]->log());
    } else {
      for (std::uint32_t n = 0; n < tasks; ++n) {
        const std::uint32_t task = backwards ? tasks - 1 - n : n;
        workers_[0]->run(*tasks_[task], task);
      }
    }
    return end_wave(log, list);
  }

  bool is_worth_sharing() const {
    if (workers_.size() == 1 || tasks_.size() < 2) return false;
    std::uint64_t work = 0;
    return std::ranges::any_of(tasks_, [&](const Block* block) {
      work += std::uint64_t{block->lanes} * (block->kernel != nullptr ? block->kernel->cost : guessed_cost);
      return work >= least_work_to_share;
    });
  }

  WaveResult end_wave(WaveLog& log, std::optional<ListId> list) {
    WaveResult result{.updates = std::exchange(log.updates, 0)};
    live_ -= std::exchange(log.deaths, 0);
    const std::uint64_t births = storage_.births.load(std::memory_order_relaxed);
    storage_.births.store(0, std::memory_order_relaxed);
    result.births_refused = live_ + births > scene_.max_sprites;
    if (result.births_refused) {
      refuse_births(log);
    } else {
      live_ += births;
    }
    if (!log.swaps.empty()) swap_programs(storage_, log);
    log.swaps.clear();
    log.swappers.clear();

    Groups& groups = storage_.groups;
    for (Group* group : log.untidy) groups.mark_untidy(*group);
    log.untidy.clear();
    groups.drop_vacated();
    joiners_.clear();
    if (log.arrivals.size() > 1) std::ranges::sort(log.arrivals, {}, &Ordered::order);
    for (const Arrival& arrival : log.arrivals) admit(*arrival.block, list);
    log.arrivals.clear();
    // Joiners have yet to run, so they must not be mixed with sprites that have.
    if (joiners_.empty()) groups.merge_small_blocks();

    for (const Handle handle : log.ran) storage_.named.publish(handle);
    log.ran.clear();
    result.has_joiners = !joiners_.empty();
    return result;
  }

  void admit(Block& block, std::optional<ListId> running) {
    if (block.live_count == 0) return storage_.blocks.recycle(block);
    const bool joins = block.newborn && running && std::ranges::binary_search(*block.lists, *running);
    if (joins) joiners_.push_back(&block);
    // Once a joiner is last in its group, what follows must not be emptied into it.
    storage_.groups.adopt(block, !joiners_.empty());
  }

  void refuse_births(WaveLog& log) {
    std::erase_if(log.swaps, [](const SwapRequest& request) { return request.by_newborn; });
    std::erase_if(log.arrivals, [&](const Arrival& arrival) {
      if (!arrival.block->newborn) return false;
      storage_.blocks.recycle(*arrival.block);
      return true;
    });
  }

  SpriteRun show(Block& block, std::uint32_t history) {
    if (block.version == 0) block.version = ++last_version_;
    const Numbers numbers = storage_.numbers(block);
    const std::vector<Property>& properties = scene_.symbols.properties();
    views_.clear();
    for (PropertyId id = 0; id < properties.size() + 2 * history; ++id) {
      const Property& type = properties[id < properties.size() ? id : property::xpos];
      views_.push_back(block.columns[column::of(id)].view(type.is_float(numbers)));
    }
    return {block.lanes,
            block.live_count,
            block.live_count == block.lanes ? nullptr : block.live().words,
            block.version,
            block.columns[column::look].view(),
            std::span(views_).first(properties.size()),
            std::span(views_).subspan(properties.size()),
            *block.lists};
  }

  const SceneData& scene_;
  Trails trails_;
  Storage storage_;
  Crew crew_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<bool> runs_singly_;        // By name.
  std::vector<std::uint8_t> backwards_;  // By list.
  std::vector<Block*> tasks_, joiners_;
  std::uint64_t live_ = 0;
  std::uint64_t last_version_ = 0;
  std::vector<ColumnView> views_;
};

}  // namespace

std::unique_ptr<Backend> make_column_backend(const SceneData& scene, const WorldOptions& options,
                                             KernelCompiler& compiler) {
  return std::make_unique<ColumnBackend>(scene, options, compiler);
}

}  // namespace sparkjit
