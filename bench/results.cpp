#include "results.hpp"

#include <algorithm>
#include <cmath>

namespace sparkjit::bench {
namespace {

/// Nothing unless every row has the figure: the interpreter runs at small sizes only.
template <typename Figure>
std::optional<double> mean_over(const std::vector<Row>& rows, Figure figure) {
  std::vector<std::optional<double>> values;
  for (const Row& row : rows) {
    if (!values.emplace_back(figure(row))) return std::nullopt;
  }
  return geometric_mean(values);
}

}  // namespace

std::optional<double> Row::step_nanoseconds(const std::string& contender) const {
  if (contender == column::fastest_peer) {
    std::optional<double> fastest;
    for (const char* peer : column::peers) {
      if (const auto time = step_nanoseconds(peer); time && (!fastest || *time < *fastest)) fastest = time;
    }
    return fastest;
  }
  const auto found = timings.step_nanoseconds.find(contender);
  return found == timings.step_nanoseconds.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> Row::speed(const std::string& contender, const std::string& other) const {
  const auto time = step_nanoseconds(contender), other_time = step_nanoseconds(other);
  return time && other_time ? std::optional(*other_time / *time) : std::nullopt;
}

std::optional<double> Headline::update_nanoseconds(const std::string& contender) const {
  return mean_over(rows, [&](const Row& row) {
    const auto time = row.step_nanoseconds(contender);
    return time ? std::optional(*time / row.size) : std::nullopt;
  });
}

std::optional<double> Headline::speed(const std::string& contender, const std::string& other) const {
  return mean_over(rows, [&](const Row& row) { return row.speed(contender, other); });
}

std::vector<Headline> headlines(const std::vector<Row>& rows) {
  std::vector<Headline> all;
  for (const Row& row : rows) {
    if (std::ranges::count(headline_sizes, row.size) == 0) continue;
    if (all.empty() || all.back().workload != row.workload) all.push_back({row.workload});
    all.back().rows.push_back(row);
  }
  std::erase_if(all, [](const Headline& headline) { return headline.rows.size() < headline_sizes.size(); });
  return all;
}

std::optional<double> geometric_mean(const std::vector<std::optional<double>>& values) {
  double logarithms = 0;
  int count = 0;
  for (const auto& value : values) {
    if (!value) continue;
    logarithms += std::log(*value);
    ++count;
  }
  return count > 0 ? std::optional(std::exp(logarithms / count)) : std::nullopt;
}

}  // namespace sparkjit::bench
