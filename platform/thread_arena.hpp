#pragma once

#include <memory>

namespace sparkjit {

/// Some of the process's threads, the caller's among them.
class ThreadArena {
 public:
  /// 0 for all cores.
  explicit ThreadArena(unsigned threads);
  ~ThreadArena();

  unsigned size() const { return size_; }
  /// Calls `work(context, thread)` `size` times, on different threads if they are free.
  void run(void (*work)(const void*, unsigned), const void* context);

 private:
  struct Arena;
  unsigned size_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace sparkjit
