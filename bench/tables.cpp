#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "results.hpp"

namespace sparkjit::bench {
namespace {

/// Below this size a step is mostly fixed cost, so it is shown whole.
constexpr int smallest_size_by_update = 1000;

using Cells = std::vector<std::string>;

/// Lines the columns up for a terminal, and leaves out those with nothing under the header.
std::string markdown(const std::string& title, const std::vector<Cells>& table) {
  if (table.size() < 2) return "";
  std::vector<std::string> lines(table.size() + 1, "|");
  for (std::size_t x = 0; x < table[0].size(); ++x) {
    std::size_t width = 0;
    for (std::size_t y = 1; y < table.size(); ++y) width = std::max(width, table[y][x].size());
    if (width == 0) continue;
    width = std::max(width, table[0][x].size());
    lines[1] += fmt::format(" {:->{}} |", x == 0 ? "-" : ":", width);
    for (std::size_t y = 0; y < table.size(); ++y) {
      lines[y == 0 ? 0 : y + 1] +=
          fmt::format(fmt::runtime(x == 0 ? " {:<{}} |" : " {:>{}} |"), table[y][x], width);
    }
  }
  std::string text = fmt::format("\n### {}\n\n", title);
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

std::string number(std::optional<double> value) {
  if (!value) return "";
  return fmt::format("{:.{}f}", *value, *value < 1 ? 3 : *value < 10 ? 2 : *value < 100 ? 1 : 0);
}

std::string ratio(std::optional<double> value) { return value ? fmt::format("{:.2f}x", *value) : ""; }

std::string size_label(int size) {
  if (size == 0) return "";
  if (size % 1'000'000 == 0) return fmt::format("{}M", size / 1'000'000);
  return size % 1000 == 0 ? fmt::format("{}k", size / 1000) : std::to_string(size);
}

const Cells ratio_headers = {"jit over fastest peer", "cost over fountain", "thread speed-up",
                             "over evaluator"};

template <typename Result>
Cells ratios(const Result& result) {
  return {ratio(result.speed(column::jit, column::fastest_peer)),
          ratio(result.speed(column::yardstick, column::jit)),
          ratio(result.speed(column::threads, column::jit)),
          ratio(result.speed(column::jit, column::evaluator))};
}

Cells joined(Cells cells, const Cells& more) {
  cells.insert(cells.end(), more.begin(), more.end());
  return cells;
}

std::string times_table(const std::vector<Row>& rows, bool by_update) {
  const Cells names(column::all.begin(), column::all.end());
  std::vector<Cells> table = {joined(joined({"workload", "sprites"}, names), ratio_headers)};
  for (const Row& row : rows) {
    if ((row.size >= smallest_size_by_update) != by_update) continue;
    Cells cells = {row.workload, size_label(row.size)};
    for (const std::string& name : names) {
      auto time = row.step_nanoseconds(name);
      if (time && by_update) *time /= row.size;
      cells.push_back(row.timings.errors.contains(name) ? "error" : number(time));
    }
    table.push_back(joined(cells, ratios(row)));
  }
  return markdown(by_update ? "Nanoseconds for one sprite's update" : "Nanoseconds for one step", table);
}

std::string summary_table(const std::vector<Headline>& all) {
  Cells header = {"workload", "jit, ns"};
  for (const char* peer : column::peers) header.push_back(fmt::format("over {}", peer));
  std::vector<Cells> table = {joined(header, ratio_headers)};
  std::vector<std::optional<double>> speeds, over_evaluator;
  for (const Headline& headline : all) {
    Cells cells = {headline.workload, number(headline.update_nanoseconds(column::jit))};
    for (const char* peer : column::peers) cells.push_back(ratio(headline.speed(column::jit, peer)));
    table.push_back(joined(cells, ratios(headline)));
    if (const auto speed = headline.speed(column::jit, column::fastest_peer)) speeds.push_back(speed);
    if (const auto speed = headline.speed(column::jit, column::evaluator)) over_evaluator.push_back(speed);
  }
  std::string text =
      markdown("The JIT's speed, as the geometric mean of 100 thousand and 1 million sprites", table);
  if (!over_evaluator.empty())
    text += fmt::format("\nOver {} workloads, the evaluator takes **{}** the JIT's time.\n",
                        over_evaluator.size(), ratio(geometric_mean(over_evaluator)));
  if (speeds.empty()) return text;
  return text + fmt::format("\nGeometric mean over {} workloads, on one thread: **{}** the fastest peer.\n",
                            speeds.size(), ratio(geometric_mean(speeds)));
}

std::string error_list(const std::vector<Row>& rows) {
  std::set<std::string> lines;
  for (const Row& row : rows) {
    for (const auto& [contender, message] : row.timings.errors) {
      lines.insert(fmt::format("- {}: {}\n", row.workload, message.substr(0, message.find('\n'))));
    }
  }
  std::string text = lines.empty() ? "" : "\n### Errors\n\n";
  for (const std::string& line : lines) text += line;
  return text;
}

}  // namespace

std::string tables(const std::vector<Row>& rows) {
  return times_table(rows, true) + summary_table(headlines(rows)) + times_table(rows, false) +
         error_list(rows);
}

}  // namespace sparkjit::bench
