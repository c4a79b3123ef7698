#include "thread_arena.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "float_mode.hpp"

namespace sparkjit {

struct ThreadArena::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

ThreadArena::ThreadArena(unsigned threads) {
  // TBB keeps the mode in which it is first used, for the host's own parallel loops too.
  const FloatMode hosts = FloatMode::of_host();
  const auto allowed =
      static_cast<unsigned>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  size_ = threads == 0 ? allowed : std::min(threads, allowed);
  arena_ = std::make_unique<Arena>(static_cast<int>(size_));
}

ThreadArena::~ThreadArena() = default;

void ThreadArena::run(void (*work)(const void*, unsigned), const void* context) {
  const FloatMode hosts = FloatMode::of_host();
  const auto call = [&](unsigned /*unused*/) { work(context, tbb::this_task_arena::current_thread_index()); };
  arena_->execute([&] { tbb::parallel_for(0U, size_, call, tbb::static_partitioner()); });
}

}  // namespace sparkjit
