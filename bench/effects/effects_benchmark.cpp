// What a game's effects cost, on one thread: steps, plays, cold starts, rollback and restoring.

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "effect_files.hpp"
#include "sparkjit/world.hpp"

extern "C" const sj_kernels arcade_kernels, boat_kernels;

namespace sparkjit::bench {
namespace {

const std::filesystem::path examples = SPARKJIT_EXAMPLES;
constexpr WorldOptions one_thread{.threads = 1}, compiled{.backend = BackendKind::compiled, .threads = 1};

double milliseconds(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double best_of(int times, const auto& measure) {
  double best = measure();
  while (--times > 0) best = std::min(best, measure());
  return best;
}

/// The heap and the columns, without the pages of libraries.
double private_megabytes() {
  double size = 0, resident = 0, shared = 0;
  std::ifstream("/proc/self/statm") >> size >> resident >> shared;
  return (resident - shared) * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

/// Plays the thirty effects in turn.
class Game {
 public:
  Game(const Scene& scene, const WorldOptions& options, int plays_a_second = 200)
      : world(scene, options), rate_(plays_a_second) {
    for (int n = 0; n < effect_count && scene.files().size() > effect_count; ++n)
      effects_.push_back(world.effect(fmt::format("fx{}", n)));
  }

  void play() {
    for (owed_ += rate_; owed_ >= 60 && !effects_.empty(); owed_ -= 60, ++plays)
      world.play(effects_[plays % effect_count],
                 {.at = {static_cast<float>(plays % 800), 300}, .angle = static_cast<float>(plays % 7)});
  }
  void step(int steps = 1) {
    for (int n = 0; n < steps; ++n) {
      play();
      world.step();
      world.take_events();
    }
  }

  World world;
  std::uint64_t plays = 0;

 private:
  std::vector<EffectId> effects_;
  int rate_, owed_ = 0;
};

/// In a process that has compiled nothing yet.
double in_new_process(const auto& measure) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw Error("cannot make a pipe");
  double result = 0;
  if (fork() == 0) {
    result = measure();
    _exit(write(ends[1], &result, sizeof result) == sizeof result ? 0 : 1);
  }
  close(ends[1]);
  const bool has_result = read(ends[0], &result, sizeof result) == sizeof result;
  close(ends[0]);
  wait(nullptr);
  if (!has_result) throw Error("a measurement failed");
  return result;
}

/// The most that any of the first steps takes over the same step of a warm world.
double worst_stall(const std::filesystem::path& file, const sj_kernels* kernels = nullptr) {
  return best_of(3, [&] {
    return in_new_process([&] {
      const Scene scene = Scene::load(file);
      const auto time_steps = [&](BackendKind backend) {
        Game game(scene, {.backend = backend, .threads = 1, .kernels = kernels});
        std::vector<double> times(300);
        for (double& time : times) time = milliseconds([&] { game.step(); });
        return times;
      };
      const std::vector<double> cold = time_steps(BackendKind::jit);
      time_steps(BackendKind::compiled);
      const std::vector<double> warm = time_steps(BackendKind::compiled);
      double worst = 0;
      for (std::size_t n = 0; n < cold.size(); ++n) worst = std::max(worst, cold[n] - warm[n]);
      return worst;
    });
  });
}

void cold_starts(const std::filesystem::path& game) {
  std::vector<std::filesystem::path> files{game};
  for (const auto& entry : std::filesystem::directory_iterator(examples)) {
    if (entry.path().extension() == ".toml") files.push_back(entry);
  }
  std::ranges::sort(files);
  for (const std::filesystem::path& file : files)
    fmt::print("| worst cold step of {} | {:.2f} ms over warm |\n", file.stem().string(), worst_stall(file));
  fmt::print("| the same ahead of time: arcade, boat | {:.2f} ms, {:.2f} ms |\n",
             worst_stall(examples / "arcade.toml", &arcade_kernels),
             worst_stall(examples / "boat.toml", &boat_kernels));
}

void steady_game(const std::filesystem::path& file) {
  const double at_start = private_megabytes();
  const Scene scene = Scene::load(file);
  const double first = milliseconds([&] { World(scene, one_thread); });
  fmt::print("| making a world of 30 effects | {:.1f} ms for the first, {:.2f} ms for a further one |\n",
             first, best_of(9, [&] { return milliseconds([&] { World(scene, one_thread); }); }));
  for (const int rate : {200, 2000}) {
    Game game(scene, compiled, rate);
    game.step(600);
    const double step = best_of(9, [&] { return milliseconds([&] { game.step(180); }) / 180; });
    const Statistics now = game.world.statistics();
    const double play = best_of(9, [&] {
      const std::uint64_t before = game.plays;
      double time = 0;
      for (int n = 0; n < 90; ++n, game.world.step()) time += milliseconds([&] { game.play(); });
      return 1e3 * time / static_cast<double>(game.plays - before);
    });
    const double views = best_of(9, [&] {
      return milliseconds([&] {
        for (std::size_t list = 0; list < game.world.list_count(); ++list)
          game.world.visit_drawn(list, [](const BlockView& /*block*/) {});
      });
    });
    fmt::print(
        "| {} plays a second: {} instances, {} sprites | {:.3f} ms a step; {:.2f} µs a play; {:.3f} ms to "
        "show the lists |\n",
        rate, now.instances, now.live, step, play, views);
    if (rate != 200) continue;
    const double early = private_megabytes() - at_start;
    while (game.plays < 1'000'000) game.step();
    fmt::print("| its memory, with the JIT's | {:.1f} MB, and {:.1f} MB after a million plays |\n", early,
               private_megabytes() - at_start);
  }
}

void roll_back(const std::string& label, Game& game) {
  std::array<Checkpoint, 9> ring;
  game.step(300);
  game.world.checkpoint(ring[0]);
  const double time = best_of(40, [&] {
    return milliseconds([&] {
      game.world.rewind(ring[0]);
      for (std::size_t n = 1; n < ring.size(); ++n) {
        game.step();
        game.world.checkpoint(ring[n]);
      }
    });
  });
  fmt::print("| rewinding {}, {} sprites, and 8 steps with checkpoints | {:.3f} ms |\n", label,
             game.world.statistics().live, time);
}

void rollback(const std::filesystem::path& file) {
  Game sparks(Scene::parse(R"x(list = [{ name = "emitters" }, { name = "sparks" }]
[[sprite]]
name = "spark"
motion = "(for (random 0.5 1.5) (set! yvel (+ yvel 3))) (destroy)"
[[sprite]]
lists = ["emitters"]
count = 10
motion = "(while true (spawn spark :into sparks :rate 2000 :xvel (random -99 99) :yvel (random -200 0)))")x"),
              compiled),
      game(Scene::load(file), compiled);
  roll_back("a fountain", sparks);
  roll_back("the 30 effects", game);
}

void restores() {
  for (const char* const name :
       {"arcade", "boat", "campfire", "firework", "fountain", "guardians", "homing", "leaves"}) {
    Game game(Scene::load(examples / (std::string(name) + ".toml")), compiled);
    game.step(308);
    const std::string bytes = game.world.save();
    game.step(8);
    const Statistics before = game.world.statistics();
    const double time = best_of(9, [&] {
      return milliseconds([&] {
        World world = World::restore(game.world.scene(), bytes, compiled);
        for (int n = 0; n < 8; ++n) world.step();
      });
    });
    fmt::print("| restoring {}, {} sprites, and 8 steps | {:.2f} ms; {} kernels compiled |\n", name,
               before.live, time, game.world.statistics().kernels - before.kernels);
  }
}

}  // namespace
}  // namespace sparkjit::bench

int main(int argc, char** argv) try {
  using namespace sparkjit::bench;
  const std::filesystem::path game = write_effect_files(SPARKJIT_SCRATCH_DIR);
  const auto is_wanted = [&](std::string_view part) {
    return argc == 1 || std::count(argv + 1, argv + argc, part) > 0;
  };
  fmt::print("| Cost | Measured |\n| --- | --- |\n");
  if (is_wanted("cold")) cold_starts(game);
  if (is_wanted("game")) steady_game(game);
  if (is_wanted("rollback")) rollback(game);
  if (is_wanted("restore")) restores();
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
