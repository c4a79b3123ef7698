#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "timing.hpp"

namespace sparkjit::bench {

/// The contenders' names.
namespace column {
inline constexpr auto jit = "jit", threads = "jit-threads", evaluator = "evaluator",
                      interpreter = "interpreter";
inline constexpr auto yardstick = "jit-fountain", memory = "memory";
inline constexpr std::array peers = {"c++", "ispc", "luajit", "switch", "coroutines"};
inline constexpr std::array all = {jit,      threads,  evaluator, interpreter, peers[0], peers[1],
                                   peers[2], peers[3], peers[4],  yardstick,   memory};
/// Stands for whichever peer was fastest in a row.
inline constexpr auto fastest_peer = "fastest peer";
}  // namespace column

/// The sizes that the summary and the chart average over.
inline constexpr std::array headline_sizes = {100'000, 1'000'000};

/// One race: a workload at one size, or a scene file.
struct Row {
  std::string workload;
  int size = 0;  ///< 0 for a scene file.
  Timings timings;

  std::optional<double> step_nanoseconds(const std::string& contender) const;
  /// How many times as fast as `other` the contender was.
  std::optional<double> speed(const std::string& contender, const std::string& other) const;
};

/// A workload's rows at the headline sizes. Its figures are their geometric means.
struct Headline {
  std::string workload;
  std::vector<Row> rows;

  std::optional<double> update_nanoseconds(const std::string& contender) const;
  std::optional<double> speed(const std::string& contender, const std::string& other) const;
};

/// Of the workloads that ran at every headline size.
std::vector<Headline> headlines(const std::vector<Row>& rows);

/// Of the values that are there.
std::optional<double> geometric_mean(const std::vector<std::optional<double>>& values);

/// Markdown tables, and each error once.
std::string tables(const std::vector<Row>& rows);
/// An SVG picture of each contender's speed over the fastest peer's.
std::string chart(const std::vector<Headline>& headlines, const std::string& machine);

}  // namespace sparkjit::bench
