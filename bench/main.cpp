#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <fstream>
#include <thread>

#include "contenders.hpp"
#include "costs.hpp"
#include "peers/peers.hpp"
#include "results.hpp"

namespace sparkjit::bench {
namespace {

struct Options {
  std::vector<std::string> workloads, contenders, scenes;
  std::vector<int> sizes;
  std::string chart;
  bool costs = false, quick = false;
  int warm_steps = 120;
  TimingOptions timing;
};

void declare(CLI::App& app, Options& options) {
  std::vector<std::string> names(workloads.size());
  std::ranges::transform(workloads, names.begin(), &Workload::name);
  const std::vector<std::string> contenders(column::all.begin(), column::all.end());
  const CLI::AsNumberWithUnit with_suffix(std::map<std::string, int>{{"k", 1000}, {"m", 1'000'000}});

  app.add_option("-w,--workloads", options.workloads, "Only these")
      ->delimiter(',')
      ->check(CLI::IsMember(names));
  app.add_option("-s,--sizes", options.sizes, "Sprites; the default is 100,10k,100k,1M,10M")
      ->delimiter(',')
      ->check(CLI::Range(1, 30'000'000))
      ->transform(with_suffix);
  app.add_option("-c,--contenders", options.contenders, "Only these")
      ->delimiter(',')
      ->check(CLI::IsMember(contenders));
  app.add_option("--scene", options.scenes, "Time a step of these scene files")->check(CLI::ExistingFile);
  app.add_option("--warm", options.warm_steps, "Steps before a scene file is timed")->capture_default_str();
  app.add_flag("--costs", options.costs, "Measure peak memory and compile times");
  app.add_flag("-q,--quick", options.quick, "Shorter repetitions, at 100k and 1M");
  app.add_option("-r,--rounds", options.timing.rounds, "Repetitions of each contender")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_flag("--median", options.timing.median, "Take the median repetition in place of the best");
  app.add_option("--chart", options.chart, "Write an SVG chart here, if the sizes include 100k and 1M")
      ->take_last();
}

/// With nothing chosen, everything runs.
void fill_defaults(Options& options) {
  const bool chosen = options.costs || !options.scenes.empty();
  if (!chosen && options.workloads.empty() && options.sizes.empty()) {
    options.costs = !options.quick;
    options.scenes = {SPARKJIT_SOURCE_DIR "/examples/spark-demo.toml"};
  }
  if (options.workloads.empty() && (!chosen || !options.sizes.empty())) {
    for (const Workload& workload : workloads) options.workloads.emplace_back(workload.name);
  }
  if (options.quick) options.timing.repetition_seconds /= 4;
  if (options.sizes.empty() && options.quick)
    options.sizes.assign(headline_sizes.begin(), headline_sizes.end());
  if (options.sizes.empty()) options.sizes = {100, 10'000, 100'000, 1'000'000, 10'000'000};
}

std::vector<Row> measure(const Options& options) {
  std::vector<Row> rows;
  const auto add = [&](const std::string& name, int size, std::vector<Contender> contenders) {
    fmt::print(stderr, "timing {} {}\n", name, size > 0 ? std::to_string(size) : "");
    std::erase_if(contenders, [&](const Contender& contender) {
      return !options.contenders.empty() && std::ranges::count(options.contenders, contender.name) == 0;
    });
    rows.push_back({name, size, race(contenders, options.timing)});
  };
  for (const Workload& workload : workloads) {
    if (std::ranges::count(options.workloads, workload.name) == 0) continue;
    for (const int size : options.sizes) add(workload.name, size, workload_contenders(workload, size));
  }
  for (const std::filesystem::path path : options.scenes)
    add(path.stem(), 0, scene_contenders(path, options.warm_steps));
  return rows;
}

std::string describe_machine() {
  std::string processor = "Unknown processor";
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.starts_with("model name")) processor = line.substr(line.find(':') + 2);
  }
  return fmt::format("{}, {} logical cores, {}.", processor, std::thread::hardware_concurrency(),
                     peer_vectors());
}

int run(int argc, char** argv) {
  CLI::App app("Times sparkjit beside hand-written peers and prints Markdown tables.");
  Options options;
  declare(app, options);
  CLI11_PARSE(app, argc, argv);
  fill_defaults(options);

  const std::string costs = options.costs ? costs_table() : "";
  const std::vector<Row> rows = measure(options);
  fmt::print("{} Each time is the {} of up to {} interleaved repetitions.\n{}{}", describe_machine(),
             options.timing.median ? "median" : "best", options.timing.rounds, tables(rows), costs);
  if (const auto summary = headlines(rows); !options.chart.empty() && !summary.empty()) {
    if (!(std::ofstream(options.chart) << chart(summary, describe_machine()))) {
      throw Error("cannot write " + options.chart);
    }
    fmt::print(stderr, "\nchart: {}\n", options.chart);
  }
  return std::ranges::all_of(rows, [](const Row& row) { return row.timings.errors.empty(); }) ? 0 : 1;
}

}  // namespace
}  // namespace sparkjit::bench

int main(int argc, char** argv) {
  try {
    return sparkjit::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputc('\n', stderr);
    return 1;
  }
}
