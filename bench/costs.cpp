#include "costs.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>

#include "peers/peers.hpp"
#include "sparkjit/pending_file.hpp"
#include "timing.hpp"
#include "workloads.hpp"

namespace sparkjit::bench {
namespace {

/// Long enough for every hunter to pass through every state, and for sparks to die.
constexpr int steps = 96;

/// Runs a command with its output discarded, and returns its peak resident bytes.
double run_child(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int failure = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  rusage usage{};
  if (failure != 0 || wait4(child, &status, 0, &usage) != child || status != 0) {
    throw Error(std::filesystem::path(command[0]).filename().string() + " failed");
  }
  return 1024.0 * usage.ru_maxrss;
}

double peak_bytes(const std::string& workload, int size) {
  const std::string path = fmt::format("{}/{}.toml", SPARKJIT_SCRATCH_DIR, workload);
  std::ofstream(path) << scaled_scene(workload, size).text;
  return run_child({SPARKJIT_COMMAND, "run", path, "--steps", std::to_string(steps)});
}

double bytes_for_further_sprite(const std::string& workload) {
  constexpr int small = 2'000'000, large = 6'000'000;
  return (peak_bytes(workload, large) - peak_bytes(workload, small)) / (large - small);
}

Statistics after_warming(const std::string& workload) {
  EngineSimulation engine(load_workload(workload, 1'000'000), BackendKind::compiled, 1);
  engine.warm(steps);
  return engine.statistics();
}

double best_of_five(const std::function<double()>& measure) {
  double best = std::numeric_limits<double>::infinity();
  for (int i = 0; i < 5; ++i) best = std::min(best, measure());
  return best;
}

std::string compile_times() {
  const Statistics first = after_warming("fountain");
  const double seconds = best_of_five([] { return after_warming("fountain").compile_seconds; });
  std::string text = fmt::format("{:.1f} ms, {:.1f} ms a kernel; {:.1f} ms for the first world of a process",
                                 1e3 * seconds, 1e3 * seconds / first.kernels, 1e3 * first.compile_seconds);
  const std::vector<std::string> ispc = ispc_fountain_command();
  if (ispc.empty()) return text;
  const double ispc_seconds = best_of_five([&] { return seconds_of([&] { run_child(ispc); }); });
  return text + fmt::format(". ISPC: {:.0f} ms, {:.1f}x as long", 1e3 * ispc_seconds, ispc_seconds / seconds);
}

/// Twenty states of ten lines each, with waits, races, draws and trigonometry.
std::string compile_long_script() {
  std::string script = "(states\n";
  for (int n = 0; n < 20; ++n) {
    script += fmt::format(R"((state{0}
  (let ((heading (random 0 360deg)))
    (set! xvel (* {1} (cos heading)))
    (set! yvel (* {1} (sin heading))))
  (race (wait (random 0.1s 0.5s))
        (wait-until (> xpos {2})))
  (for 0.25s
    (set! xvel (* 0.9 xvel))
    (set! yvel (+ yvel {0})))
  -> state{3})
)",
                          n, 40 + n, 700 + n, (n + 1) % 20);
  }
  const std::string text =
      "[[list]]\nname = 'all'\n[[sprite]]\ncount = 10000\nlists = ['all']\nmotion = '''" + script + ")'''";
  const double seconds = best_of_five([&] {
    return seconds_of([&] { EngineSimulation(Scene::parse(text), BackendKind::compiled, 1).warm(2); });
  });
  return fmt::format("{:.0f} ms", 1e3 * seconds);
}

/// Against the same bytes with no work done on them. Both writes wait for the disk.
std::string save_and_load(const std::string& workload) {
  const Scene scene = load_workload(workload, 1'000'000);
  const WorldOptions options{.isa = peer_isa(), .threads = 1, .trails = Trails::none};
  World world(scene, options);
  for (int n = 0; n < steps; ++n) world.step();
  const std::filesystem::path path = std::filesystem::path(SPARKJIT_SCRATCH_DIR) / "saved.world";
  const std::string bytes = world.save();
  const auto best = [](const std::function<void()>& work) {
    return 1e3 * best_of_five([&] { return seconds_of(work); });
  };
  const double write = best([&] { PendingFile(path).write(bytes, true); }),
               save = best([&] { world.save(path); });
  const double read = best([&] {
    std::ifstream(path).read(std::make_unique_for_overwrite<char[]>(bytes.size()).get(), bytes.size());
  });
  const double load = best([&] { World::load(scene, path, options); });
  std::filesystem::remove(path);
  return fmt::format("{:.0f} MB; save {:.0f} ms, {:.1f}x a raw write; load {:.0f} ms, {:.1f}x a raw read",
                     bytes.size() / 1e6, save, save / write, load, load / read);
}

std::string line(const std::string& label, const std::function<std::string()>& measure) {
  try {
    return fmt::format("| {} | {} |\n", label, measure());
  } catch (const Error& error) {
    const std::string message = error.what();
    return fmt::format("| {} | error: {} |\n", label, message.substr(0, message.find('\n')));
  }
}

}  // namespace

std::string costs_table() {
  std::string text = "\n### Memory and compilation\n\n| cost | measured |\n| --- | --- |\n";
  for (const char* workload : {"ballistic", "hunters"}) {
    text += line(fmt::format("peak memory for a further sprite of {}", workload),
                 [&] { return fmt::format("{:.1f} bytes", bytes_for_further_sprite(workload)); });
  }
  text += line("compiling fountain", compile_times);
  text += line("loading and compiling a script of 200 lines", compile_long_script);
  for (const char* workload : {"ballistic", "hunters"}) {
    text += line(fmt::format("a million sprites of {}", workload), [&] { return save_and_load(workload); });
  }
  for (const char* workload : {"fountain", "crowd"}) {
    text += line(fmt::format("kernels for {}", workload),
                 [&] { return std::to_string(after_warming(workload).kernels); });
  }
  return text;
}

}  // namespace sparkjit::bench
