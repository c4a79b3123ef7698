#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <vector>

#include "thread_arena.hpp"

namespace sparkjit {

/// The threads of one world or renderer.
class ThreadPool {
 public:
  /// 0 for all cores.
  explicit ThreadPool(unsigned threads) : arena_(threads), shares_(arena_.size()) {}

  unsigned size() const { return arena_.size(); }

  /// Calls `work(thread, task)` once for each task. A thread starts on the same share of the tasks each
  /// time, so that it finds them in its own cache, and then helps the others.
  void share(std::uint32_t tasks, bool backwards, const std::function<void(unsigned, std::uint32_t)>& work);
  /// The same in rising order, and on the caller's thread alone if there is too little to share.
  void for_each(std::size_t tasks, bool is_large, const std::function<void(unsigned, std::uint32_t)>& work);

 private:
  struct alignas(128) Share {
    std::atomic<std::uint32_t> taken;
  };

  ThreadArena arena_;
  std::vector<Share> shares_;
};

}  // namespace sparkjit
