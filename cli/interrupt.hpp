#pragma once

#include <csignal>

#include "sparkjit/error.hpp"

namespace sparkjit::cli {

/// While it lives, a first Ctrl-C or SIGTERM becomes an `Error` at the next check, so that unfinished
/// files are removed on the way out. A second ends the process as usual.
class InterruptGuard {
 public:
  InterruptGuard() {
    struct sigaction action{};
    action.sa_handler = [](int) { interrupted_ = 1; };
    action.sa_flags = SA_RESETHAND;
    sigaction(SIGINT, &action, &interrupt_);
    sigaction(SIGTERM, &action, &terminate_);
  }
  ~InterruptGuard() {
    sigaction(SIGINT, &interrupt_, nullptr);
    sigaction(SIGTERM, &terminate_, nullptr);
  }
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;

  static void throw_if_interrupted() {
    if (interrupted_ != 0) throw Error("interrupted");
  }

 private:
  static inline volatile std::sig_atomic_t interrupted_ = 0;
  struct sigaction interrupt_{}, terminate_{};
};

}  // namespace sparkjit::cli
