#include "wave_runner.hpp"

#include "swaps.hpp"

namespace sparkjit {
namespace {

/// Lanes times their kernels' cost. Below this, about 0.06 ms, moving blocks between caches costs more than
/// threads give.
constexpr std::uint64_t least_work_to_share = 5'000'000;
constexpr std::uint32_t guessed_cost = 16, cost_of_birth = 64;

}  // namespace

WaveRunner::WaveRunner(Storage& storage, ThreadPool& pool, bool shares_any_wave)
    : storage_(storage), least_work_to_share_(shares_any_wave ? 0 : least_work_to_share), pool_(pool) {
  workers_.push_back(std::make_unique<Worker>(storage_));
}

void WaveRunner::take_joiners() {
  tasks_.swap(joiners_);
  std::erase_if(tasks_, [](const Block* block) { return block->code == 0; });
}

void WaveRunner::share(std::uint32_t tasks, bool backwards, bool uses_threads, auto work) {
  if (uses_threads && tasks > 1 && pool_.size() > 1) {
    while (workers_.size() < pool_.size()) workers_.push_back(std::make_unique<Worker>(storage_));
    ++threaded_waves_;
    pool_.share(tasks, backwards,
                [&](unsigned thread, std::uint32_t task) { work(*workers_[thread], task); });
    for (std::size_t thread = 1; thread < workers_.size(); ++thread) log().take_from(workers_[thread]->log());
  } else {
    for (std::uint32_t n = 0; n < tasks; ++n) work(*workers_[0], backwards ? tasks - 1 - n : n);
  }
}

void WaveRunner::run(Word salt, bool backwards) {
  storage_.tables.begin_wave(salt);
  share(tasks_.size(), backwards, pool_.size() > 1 && is_worth_sharing(),
        [this](Worker& worker, std::uint32_t task) { worker.run(*tasks_[task], task); });
}

bool WaveRunner::is_worth_sharing() const {
  std::uint64_t work = 0;
  for (const Block* block : tasks_) {
    // The host's words are called on its own thread.
    if (storage_.codes[block->code].calls_host) return false;
    if (block->runs_to_sleep > 0) continue;
    work += std::uint64_t{block->lanes} * (block->kernel != nullptr ? block->kernel->cost : guessed_cost);
  }
  return work >= least_work_to_share_;
}

WaveResult WaveRunner::end(std::optional<ListId> running) {
  WaveLog& log = this->log();
  WaveResult result{.updates = std::exchange(log.updates, 0)};
  storage_.live -= std::exchange(log.deaths, 0);
  joiners_.clear();
  const std::uint64_t births = storage_.births.load(std::memory_order_relaxed);
  result.births_refused = births > 0 && storage_.live + births > storage_.environment.max_sprites;
  if (result.births_refused) {
    refuse_births();
  } else if (births > 0) {
    storage_.live += births;
    if (!log.spawns.empty()) spawn_children();
  }
  storage_.births.store(0, std::memory_order_relaxed);
  for (const SpawnOrder& order : log.spawns) storage_.blocks.recycle(*order.rows);
  log.spawns.clear();
  for (std::vector<Word>* messages : {&log.messages, &log.newborn_messages}) {
    if (!messages->empty()) move_to_end(storage_.environment.messages, *messages);
  }
  if (!log.lesser_writes.empty()) move_to_end(storage_.environment.lesser_writes, log.lesser_writes);
  if (!log.swaps.empty()) swap_programs(storage_, log);
  log.swaps.clear();
  log.swappers.clear();

  Groups& groups = storage_.groups;
  for (Group* group : log.untidy) groups.mark_untidy(*group);
  log.untidy.clear();
  groups.drop_vacated();
  groups.count_wave();
  if (log.arrivals.size() > 1) std::ranges::sort(log.arrivals, {}, &Ordered::order);
  for (const Arrival& arrival : log.arrivals) admit(*arrival.block, running);
  log.arrivals.clear();
  for (Block* block : joiners_) block->is_joiner = false;
  // Joiners have yet to run, so they must not be mixed with sprites that have.
  if (joiners_.empty()) groups.merge_small_blocks();

  for (const Handle handle : log.ran) storage_.named.publish(handle);
  log.ran.clear();
  result.has_joiners = !joiners_.empty();
  return result;
}

/// Spawns wait for the end of the wave, so that one emitter's children can use every thread.
void WaveRunner::spawn_children() {
  std::ranges::sort(log().spawns, {}, &Ordered::order);
  batches_.clear();
  std::uint64_t children = 0;
  for (const SpawnOrder& order : log().spawns) {
    divide_into_batches(order, batches_);
    children += order.children;
  }
  const auto first_task = static_cast<std::uint32_t>(tasks_.size());
  share(batches_.size(), false, children * cost_of_birth >= least_work_to_share_,
        [&](Worker& worker, std::uint32_t task) { worker.give_birth(batches_[task], first_task + task); });
}

void WaveRunner::refuse_births() {
  log().newborn_messages.clear();
  std::erase_if(log().swaps, [](const SwapRequest& request) { return request.by_newborn; });
  std::erase_if(log().arrivals, [&](const Arrival& arrival) {
    if (!arrival.block->newborn) return false;
    storage_.blocks.recycle(*arrival.block);
    return true;
  });
}

void WaveRunner::admit(Block& block, std::optional<ListId> running) {
  if (block.live_count == 0) return storage_.blocks.recycle(block);
  storage_.environment.list_changes.note(*block.lists);
  const bool is_joiner = block.is_joiner =
      block.newborn && running && std::ranges::binary_search(*block.lists, *running);
  if (storage_.groups.adopt(block) && is_joiner) joiners_.push_back(&block);
}

}  // namespace sparkjit
