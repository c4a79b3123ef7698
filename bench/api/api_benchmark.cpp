// What the C API costs: a list's pass beside `sparkjit run`, and calls on one sprite on both back ends.
#include <benchmark/benchmark.h>
#include <sparkjit/brick.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

extern "C" const sj_kernels tried_kernels, general_kernels;

namespace {

constexpr int passes = 1000;
constexpr const char* fall = "add xpos, xvel\nadd ypos, yvel\nadd yvel, 1";

void check(int status, const sj_world* world = nullptr) {
  if (status < 0) throw std::runtime_error(world != nullptr ? sj_world_message(world) : brick_message());
}

void pass_by_command(benchmark::State& state) {
  // The shell takes the paths from its environment, so they stay text.
  setenv("command", SPARKJIT_COMMAND, 1);
  setenv("scene", SPARKJIT_SCENE, 1);
  const std::string line =
      R"("$command" run "$scene" --backend compiled --threads 1 --steps )" + std::to_string(passes);
  while (state.KeepRunning()) {
    std::FILE* const output = popen(line.c_str(), "r");
    double seconds = 0;
    if (output == nullptr ||
        std::fscanf(output, R"({"steps":%*d,"live":%*d,"updates":%*d,"step_seconds":%lf)", &seconds) != 1 ||
        pclose(output) != 0) {
      throw std::runtime_error("sparkjit run failed");
    }
    state.SetIterationTime(seconds / passes);
  }
}

void pass_by_c_api(benchmark::State& state, const sj_kernels* kernels) {
  // The steps wait for the compiler, so that its time can be taken from theirs.
  const sj_world_options options{.backend = kernels != nullptr ? SJ_BACKEND_JIT : SJ_BACKEND_COMPILED,
                                 .threads = 1,
                                 .trails = SJ_TRAILS_NONE,
                                 .kernels = kernels};
  while (state.KeepRunning()) {
    sj_scene* scene = nullptr;
    sj_world* world = nullptr;
    char* message = nullptr;
    if (sj_scene_load(SPARKJIT_SCENE, nullptr, &scene, &message) != SJ_OK ||
        sj_world_create(scene, &options, &world, &message) != SJ_OK) {
      throw std::runtime_error(message);
    }
    const auto start = std::chrono::steady_clock::now();
    for (int pass = 0; pass < passes; ++pass) check(sj_list_run(world, 0), world);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    sj_statistics statistics{};
    check(sj_world_statistics(world, &statistics), world);
    state.SetIterationTime((time.count() - statistics.compile_seconds) / passes);
    sj_world_destroy(world);
    sj_scene_destroy(scene);
  }
}

/// A current world of sprites with handles, half of which fall.
class Crowd {
 public:
  explicit Crowd(const benchmark::State& state) {
    const sj_world_options options{
        .backend = state.range(0) != 0 ? SJ_BACKEND_COMPILED : SJ_BACKEND_INTERPRETER, .threads = 1};
    check(sj_world_create(nullptr, &options, &world_, nullptr));
    check(brick_use_world(world_));
    list* const all = list_create();
    for (int n = 0; n < state.range(1); ++n) {
      sprite* const member = (n % 2 == 0 ? runners : idlers).emplace_back(sprite_create());
      check(sprite_set_position(member, n, n));
      check(sprite_set_velocity(member, n % 7, -n % 9));
      // The others have no program, so that a new sprite has company in its block too.
      if (n % 2 != 0) continue;
      check(sprite_load_program(member, fall));
      check(list_add(all, member));
    }
    check(motion_exec_single(runners[0]));
  }
  Crowd(const Crowd&) = delete;
  Crowd& operator=(const Crowd&) = delete;
  ~Crowd() {
    quit_brick();
    sj_world_destroy(world_);
  }

  std::vector<sprite*> runners, idlers;

 private:
  sj_world* world_ = nullptr;
};

/// Times `work(sprite)` on each of some sprites in turn.
void in_turn(benchmark::State& state, std::vector<sprite*>& sprites, auto work) {
  for (std::size_t n = 0; state.KeepRunning(); n = n + 1 == sprites.size() ? 0 : n + 1) work(sprites[n]);
}

void create_set_delete(benchmark::State& state) {
  const Crowd crowd(state);
  while (state.KeepRunning()) {
    sprite* const made = sprite_create();
    check(sprite_set_position(made, 3, 4));
    check(sprite_delete(made));
  }
}

/// Times one half of replacing sprites in batches: deleting some from anywhere, or making new ones.
template <bool TimesCreation>
void replace(benchmark::State& state) {
  Crowd crowd(state);
  constexpr int batch = 1000;
  // These are in no list. To take a sprite out of one, the interpreter reads the whole list.
  std::vector<sprite*>& sprites = crowd.idlers;
  while (sprites.size() < batch) sprites.push_back(sprite_create());
  std::mt19937 dice;
  const auto timed = [&](bool counts, auto work) {
    const auto start = std::chrono::steady_clock::now();
    for (int n = 0; n < batch; ++n) work(sprites[n]);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    if (counts) state.SetIterationTime(time.count());
  };
  while (state.KeepRunningBatch(batch)) {
    for (int n = 0; n < batch; ++n) std::swap(sprites[n], sprites[dice() % sprites.size()]);
    timed(!TimesCreation, [](sprite* old) { check(sprite_delete(old)); });
    timed(TimesCreation, [](sprite*& made) { made = sprite_create(); });
    for (int n = 0; n < batch; ++n) check(sprite_set_position(sprites[n], n, n));
  }
}

void set_position(benchmark::State& state) {
  Crowd crowd(state);
  int x = 0;
  in_turn(state, crowd.runners, [&](sprite* member) { check(sprite_set_position(member, ++x % 800, 4)); });
}

void exec_single(benchmark::State& state) {
  Crowd crowd(state);
  in_turn(state, crowd.runners, [](sprite* runner) { check(motion_exec_single(runner)); });
}

/// The spark demo's generator, whose sparks are cleared away now and then.
void exec_generator(benchmark::State& state) {
  const Crowd crowd(state);
  list* const sparks = list_create();
  sprite* const generator = sprite_create();
  char text[100];
  std::snprintf(text, sizeof text, "ce-jitter 3\nclone %p\nl-add %p\njitter xvel, 4\njitter yvel, 3",
                static_cast<void*>(crowd.runners[0]), static_cast<void*>(sparks));
  check(sprite_load_program(generator, text));
  for (int run = 0; run < 100; ++run) check(motion_exec_single(generator));
  for (int run = 0; state.KeepRunning(); ++run) {
    check(motion_exec_single(generator));
    if (run % 4096 == 0) check(list_empty(sparks));
  }
}

void on_both_backends(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgNames({"jit", "handles"})->ArgsProduct({{0, 1}, {100, 1'000'000}})->Iterations(1'000'000);
}

void best_of_nine(benchmark::internal::Benchmark* benchmark) {
  benchmark->UseManualTime()->Unit(benchmark::kMicrosecond)->Iterations(1)->Repetitions(9);
  benchmark->ComputeStatistics("least",
                               [](const std::vector<double>& times) { return std::ranges::min(times); });
  benchmark->DisplayAggregatesOnly();
}

BENCHMARK(pass_by_command)->Apply(best_of_nine);
BENCHMARK_CAPTURE(pass_by_c_api, jit, nullptr)->Apply(best_of_nine);
BENCHMARK_CAPTURE(pass_by_c_api, ahead_of_time, &tried_kernels)->Apply(best_of_nine);
BENCHMARK_CAPTURE(pass_by_c_api, without_trial, &general_kernels)->Apply(best_of_nine);
BENCHMARK(replace<true>)->Name("create")->UseManualTime()->Apply(on_both_backends);
BENCHMARK(set_position)->Apply(on_both_backends);
BENCHMARK(replace<false>)->Name("delete")->UseManualTime()->Apply(on_both_backends);
BENCHMARK(create_set_delete)->Apply(on_both_backends);
BENCHMARK(exec_single)->Apply(on_both_backends);
BENCHMARK(exec_generator)->Apply(on_both_backends);

}  // namespace
