#pragma once

#include "thread_pool.hpp"
#include "worker.hpp"

namespace sparkjit {

/// Runs a wave's blocks, on threads if that pays, and then carries out in one order what they left.
class WaveRunner {
 public:
  WaveRunner(Storage& storage, ThreadPool& pool, bool shares_any_wave);

  /// The blocks of the next wave.
  std::vector<Block*>& tasks() { return tasks_; }
  /// Makes the last wave's joiners the next wave.
  void take_joiners();

  void run(Word salt, bool backwards = false);
  /// Also carries out what the host did through `router`.
  WaveResult end(std::optional<ListId> running = {});

  WaveLog& log() { return workers_[0]->log(); }
  std::uint64_t threaded_waves() const { return threaded_waves_; }

 private:
  void share(std::uint32_t tasks, bool backwards, bool uses_threads, auto work);
  bool is_worth_sharing() const;
  void spawn_children();
  void refuse_births();
  void admit(Block& block, std::optional<ListId> running);

  Storage& storage_;
  std::uint64_t least_work_to_share_, threaded_waves_ = 0;
  ThreadPool& pool_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<Block*> tasks_, joiners_;
  std::vector<SpawnBatch> batches_;
};

}  // namespace sparkjit
