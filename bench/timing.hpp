#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace sparkjit::bench {

using Step = std::function<void()>;

struct Contender {
  std::string name;
  std::function<Step()> prepare;  ///< Builds and warms it. May throw.
};

struct TimingOptions {
  int rounds = 15;
  double repetition_seconds = 0.02;
  bool median = false;  ///< Of each contender's repetitions, in place of the best.
};

/// By contender.
struct Timings {
  std::map<std::string, double> step_nanoseconds;
  std::map<std::string, std::string> errors;
};

/// Times the contenders in turn, round after round, so that a noisy spell hits them all alike.
Timings race(const std::vector<Contender>& contenders, const TimingOptions& options);

/// Wall-clock time of one call.
double seconds_of(const std::function<void()>& work);

}  // namespace sparkjit::bench
