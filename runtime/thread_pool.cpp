#include "thread_pool.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <vector>

#include "float_mode.hpp"

namespace sparkjit {

namespace {

/// TBB orders work in code that ThreadSanitizer cannot see, so these say it again.
std::atomic<unsigned> handed_out, handed_back;

}  // namespace

struct ThreadPool::Threads {
  struct alignas(128) Share {
    std::atomic<std::uint32_t> taken;
  };

  explicit Threads(unsigned size) : arena(static_cast<int>(size)), shares(size) {}

  tbb::task_arena arena;
  std::vector<Share> shares;
};

ThreadPool::ThreadPool(unsigned threads) {
  // TBB keeps the mode in which it is first used, for the host's own parallel loops too.
  const FloatMode hosts = FloatMode::of_host();
  const auto allowed =
      static_cast<unsigned>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  size_ = threads == 0 ? allowed : std::min(threads, allowed);
  threads_ = std::make_unique<Threads>(size_);
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::share(std::uint32_t tasks, bool backwards,
                       const std::function<void(unsigned, std::uint32_t)>& work) {
  for (Threads::Share& share : threads_->shares) share.taken.store(0, std::memory_order_relaxed);
  const auto take_shares = [&](unsigned /*unused*/) {
    handed_out.load(std::memory_order_acquire);
    const FloatMode mode;
    const auto thread = static_cast<unsigned>(tbb::this_task_arena::current_thread_index());
    for (unsigned offset = 0; offset < size_; ++offset) {
      const std::uint64_t share = (thread + offset) % size_;
      const std::uint32_t first = share * tasks / size_, end = (share + 1) * tasks / size_;
      std::atomic<std::uint32_t>& taken = threads_->shares[share].taken;
      for (std::uint32_t n = 0; (n = taken.fetch_add(1, std::memory_order_relaxed)) < end - first;) {
        work(thread, backwards ? end - 1 - n : first + n);
      }
    }
    handed_back.fetch_add(1, std::memory_order_release);
  };
  const FloatMode hosts = FloatMode::of_host();
  handed_out.fetch_add(1, std::memory_order_release);
  threads_->arena.execute([&] { tbb::parallel_for(0U, size_, take_shares, tbb::static_partitioner()); });
  handed_back.load(std::memory_order_acquire);
}

}  // namespace sparkjit
