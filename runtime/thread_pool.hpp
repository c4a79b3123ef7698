#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace sparkjit {

/// The threads of one world.
class ThreadPool {
 public:
  /// 0 for all cores.
  explicit ThreadPool(unsigned threads);
  ~ThreadPool();

  unsigned size() const { return size_; }

  /// Calls `work(thread, task)` once for each task. A thread starts on the same share of the tasks each
  /// time, so that it finds them in its own cache, and then helps the others.
  void share(std::uint32_t tasks, bool backwards, const std::function<void(unsigned, std::uint32_t)>& work);

 private:
  struct Threads;
  unsigned size_;
  std::unique_ptr<Threads> threads_;
};

}  // namespace sparkjit
