#include "thread_pool.hpp"

#include "float_mode.hpp"

namespace sparkjit {

namespace {

/// TBB orders work in code that ThreadSanitizer cannot see, so these say it again.
std::atomic<unsigned> handed_out, handed_back;

}  // namespace

void ThreadPool::share(std::uint32_t tasks, bool backwards,
                       const std::function<void(unsigned, std::uint32_t)>& work) {
  for (Share& share : shares_) share.taken.store(0, std::memory_order_relaxed);
  const auto take_shares = [&](unsigned thread) {
    const FloatMode mode;
    for (unsigned offset = 0; offset < size(); ++offset) {
      const std::uint64_t share = (thread + offset) % size();
      const std::uint32_t first = share * tasks / size(), end = (share + 1) * tasks / size();
      std::atomic<std::uint32_t>& taken = shares_[share].taken;
      for (std::uint32_t n = 0; (n = taken.fetch_add(1, std::memory_order_relaxed)) < end - first;) {
        work(thread, backwards ? end - 1 - n : first + n);
      }
    }
  };
  const auto in_order = [](const void* context, unsigned thread) {
    handed_out.load(std::memory_order_acquire);
    (*static_cast<decltype(take_shares)*>(context))(thread);
    handed_back.fetch_add(1, std::memory_order_release);
  };
  handed_out.fetch_add(1, std::memory_order_release);
  arena_.run(in_order, &take_shares);
  handed_back.load(std::memory_order_acquire);
}

void ThreadPool::for_each(std::size_t tasks, bool is_large,
                          const std::function<void(unsigned, std::uint32_t)>& work) {
  if (is_large && tasks > 1 && size() > 1) return share(tasks, false, work);
  const FloatMode mode;
  for (std::uint32_t task = 0; task < tasks; ++task) work(0, task);
}

}  // namespace sparkjit
