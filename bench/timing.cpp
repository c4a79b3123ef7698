#include "timing.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace sparkjit::bench {
namespace {

/// The work in a step of `guardians` repeats with this period, so repetitions hold whole periods.
constexpr int period = 12;
/// A contender too slow for short repetitions still runs this many.
constexpr int fewest_rounds = 3;

struct Entrant {
  std::string name;
  Step step;
  benchmark::IterationCount steps;  ///< In a repetition.
  int settling_steps;
  int rounds;
};

Entrant enter(const Contender& contender, const TimingOptions& options) {
  const Step step = contender.prepare();
  const double period_seconds = seconds_of([&] {
    for (int i = 0; i < period; ++i) step();
  });
  const double periods = options.repetition_seconds / period_seconds;
  // Repetitions of up to five times the wanted length still run in every round.
  const int affordable = static_cast<int>(options.rounds * std::min(5 * periods, 1.0));
  // The last-level cache takes many sweeps to change hands. A slow contender hardly feels it.
  const int settling_steps = period_seconds < 0.02 ? 2 * period : 2;
  return {contender.name, step, period * std::max(1L, std::lround(periods)), settling_steps,
          std::min(options.rounds, std::max(affordable, fewest_rounds))};
}

void register_repetition(const Entrant& entrant) {
  const auto repetition = [&entrant](benchmark::State& state) {
    // Untimed: the contender before this one has taken over the caches.
    for (int i = 0; i < entrant.settling_steps; ++i) entrant.step();
    for ([[maybe_unused]] auto iteration : state) entrant.step();
  };
  benchmark::RegisterBenchmark(entrant.name.c_str(), repetition)->Iterations(entrant.steps)->UseRealTime();
}

struct Collector final : benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) nanoseconds[run.run_name.function_name].push_back(run.GetAdjustedRealTime());
  }
  std::map<std::string, std::vector<double>> nanoseconds;
};

}  // namespace

Timings race(const std::vector<Contender>& contenders, const TimingOptions& options) {
  Timings timings;
  std::vector<Entrant> entrants;
  for (const Contender& contender : contenders) {
    try {
      entrants.push_back(enter(contender, options));
    } catch (const std::exception& error) {
      timings.errors[contender.name] = error.what();
    }
  }
  if (entrants.empty()) return timings;

  for (int round = 0; round < options.rounds; ++round) {
    for (const Entrant& entrant : entrants) {
      if (round < entrant.rounds) register_repetition(entrant);
    }
  }
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector, "all");
  benchmark::ClearRegisteredBenchmarks();

  for (auto& [name, times] : collector.nanoseconds) {
    std::ranges::sort(times);
    timings.step_nanoseconds[name] = times[options.median ? times.size() / 2 : 0];
  }
  return timings;
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace sparkjit::bench
