// bench-survey [PATTERN [LARGEST_SIZE]]: times every instruction, word, call and command, and some awkward
// scenes, on one thread. A "!" marks where the JIT is slower than the interpreter.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <regex>

#include "probe.hpp"

namespace sparkjit::survey {
namespace {

/// The interpreter needs gigabytes beyond this.
constexpr int largest_interpreted = 100'000;

struct Timing {
  double first = 0;  // Loading, and the first round, which compiles.
  double round = 1e9;
};

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Timing time_probe(const Probe& probe, int size, BackendKind backend) {
  const std::string text = probe.scene(size);
  std::optional<World> world;
  int round = 0;
  Timing timing{seconds_of([&] {
    world.emplace(Scene::parse(text), WorldOptions{.backend = backend, .threads = 1});
    probe.prepare(*world, size);
    probe.act(*world, round++);
  })};
  // Batches double, and the best of the last three counts.
  std::vector<double> times;
  double spent = 0;
  for (int batch = 1; spent < 0.02 || (times.size() < 3 && spent < 2); batch *= spent < 0.002 ? 2 : 1) {
    const double seconds = seconds_of([&] {
      for (int n = 0; n < batch; ++n) probe.act(*world, round++);
    });
    spent += seconds;
    times.insert(times.begin(), seconds / batch);
  }
  times.resize(std::min<std::size_t>(times.size(), 3));
  timing.round = std::ranges::min(times);
  if (!world->errors().empty()) throw Error(world->errors());
  return timing;
}

std::string duration(double seconds) {
  return seconds < 1e-6   ? fmt::format("{:.0f} ns", seconds * 1e9)
         : seconds < 1e-3 ? fmt::format("{:.1f} us", seconds * 1e6)
                          : fmt::format("{:.1f} ms", seconds * 1e3);
}

void print_row(const Probe& probe, int largest) {
  std::string row = fmt::format("{:<34.34}", probe.name);
  for (const int size : probe.sizes) {
    if (size > largest) break;
    const Timing jit = time_probe(probe, size, BackendKind::compiled);
    row += fmt::format(" | {}: {:>9}", size, duration(jit.round));
    if (size > largest_interpreted) continue;
    const Timing reference = time_probe(probe, size, BackendKind::interpreter);
    row += fmt::format(" {:>6.1f}x{}", reference.round / jit.round,
                       jit.round > 1.1 * reference.round ? "!" : " ");
    if (std::max(jit.first, reference.first) > 0.1)
      row += fmt::format(" (first {}, interpreted {})", duration(jit.first), duration(reference.first));
  }
  fmt::print("{}\n", row);
  std::fflush(stdout);
}

}  // namespace

std::string crowd(int size, const std::string& keys) {
  return fmt::format(R"toml(
params = {{ gain = 2 }}
list = [{{ name = "all" }}, {{ name = "other" }}, {{ name = "walls" }}, {{ name = "x" }}, {{ name = "y" }}, {{ name = "z" }}]
each_step = [{{ list = "all" }}, {{ list = "other" }}]
map = [{{ name = "tiles", tile = [16, 16], tiles = "#..#\n.#.." }}]
zone = [{{ name = "pond", medium = "water", circle = [0, 0, 100] }}]
flow = [{{ name = "wind", kind = "noise", strength = 3 }}]
motion = [{{ source = "(defmotion nap (n) (wait n))" }}]
[[sprite]]
name = "hub"
lists = ["walls"]
box = [50, 50]
[[sprite]]
name = "mote"
program = "destroy"
[[sprite]]
count = {}
spread = {{ xpos = 400, ypos = 300, xvel = 3, yvel = 3 }}
frames = 4
{}
{})toml",
                     size, keys.find("lists =") == std::string::npos ? "lists = ['all']" : "", keys);
}

}  // namespace sparkjit::survey

int main(int argc, char** argv) try {
  using namespace sparkjit::survey;
  const std::regex wanted(argc > 1 ? argv[1] : "");
  for (const auto family : {word_probes, call_probes, scene_probes}) {
    for (const Probe& probe : family()) {
      if (std::regex_search(probe.name, wanted)) print_row(probe, argc > 2 ? std::stoi(argv[2]) : INT32_MAX);
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
