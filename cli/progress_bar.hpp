#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

namespace sparkjit::cli {

/// Shows how far a render has come, if standard error is a terminal, and leaves no trace.
class ProgressBar {
 public:
  explicit ProgressBar(std::uint64_t last_step) : last_step_(last_step) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (on_terminal_) std::fputs("\r\033[K", stderr);
  }

  void show(std::uint64_t step) {
    if (!on_terminal_ || Clock::now() < next_) return;
    next_ = Clock::now() + std::chrono::milliseconds(100);
    const std::string done(
        static_cast<std::size_t>(width * static_cast<double>(step) / static_cast<double>(last_step_)), '#');
    std::fputs(fmt::format("\r[{:.<{}}] step {} of {}", done, width, step, last_step_).c_str(), stderr);
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr int width = 30;

  std::uint64_t last_step_;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  Clock::time_point next_;
};

}  // namespace sparkjit::cli
