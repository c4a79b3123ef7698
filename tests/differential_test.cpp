#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>

#include "comparison.hpp"
#include "support.hpp"

// A quick slice of what sparkjit_hunt does for as long as one likes.
namespace sparkjit::test {
namespace {

void expect_agreement(std::uint32_t seed, int count, const std::vector<WorldOptions>& jit_modes, int steps) {
  const std::optional<std::string> difference = hunt(seed, count, jit_modes, steps);
  EXPECT_FALSE(difference) << *difference;
}

std::vector<WorldOptions> instruction_sets() {
  std::vector<WorldOptions> modes = every_mode();
  modes.erase(modes.begin());
  modes.front().testing.compiles_every_script = true;
  // From the evaluator to machine code in the middle of a step, at a fixed moment and at one of its own.
  modes.push_back({.backend = BackendKind::compiled, .testing = {.evaluated_calls = 11}});
  modes.push_back({.backend = BackendKind::jit});
  return modes;
}

// Even seeds give scenes in assembly alone, and odd ones mix the languages.
TEST(Differential, AssemblyAgreesAtEveryCountFrom0To70) {
  for (int count = 0; count <= 70 && !HasFailure(); ++count)
    expect_agreement(2 * count, count, instruction_sets(), 12);
}

TEST(Differential, BothLanguagesAgree) {
  for (int n = 0; n < 18 && !HasFailure(); ++n) expect_agreement(2 * n + 1, 4 * n, instruction_sets(), 14);
}

TEST(Differential, AgreesOnLargeBlocks) {
  for (int n = 0; n < 14 && !HasFailure(); ++n)
    expect_agreement(200 + n, 250 + n * n * 12, instruction_sets(), 8);
}

TEST(Differential, AgreesOnEachPath) {
  const WorldOptions by_path{.backend = BackendKind::compiled, .testing = {.any_path_is_hot = true}};
  for (int n = 0; n < 8 && !HasFailure(); ++n)
    expect_agreement(501 + 2 * n, n % 2 == 0 ? 9 : 300, {by_path}, 10);
}

TEST(Differential, AgreesAtAnyThreadCount) {
  const tbb::global_control allow_more_than_the_cores(tbb::global_control::max_allowed_parallelism, 5);
  const TestingOptions eager{.threads_for_any_wave = true};
  for (const int seed : {300, 302, 303, 307}) {
    Coverage coverage;
    const std::optional<std::string> difference =
        hunt(seed, 20'000,
             {{.backend = BackendKind::compiled, .threads = 1},
              {.backend = BackendKind::evaluator, .threads = 2, .testing = eager},
              {.threads = 3, .testing = eager},
              {.backend = BackendKind::compiled,
               .threads = 5,
               .testing = {.threads_for_any_wave = true, .any_path_is_hot = seed == 300}}},
             3, &coverage);
    EXPECT_FALSE(difference) << *difference;
    EXPECT_GT(coverage.threaded_waves, 0U) << seed;
  }
}

TEST(Differential, SelectsOfTinyConstantsAreFlushed) {
  for (const char* tiny :
       {"(if (> xpos 0) 1e-20 2e-20)", "(let ((n 2e-20)) (when (> xpos 0) (set! n 1e-20)) n)",
        "(/ (if (> xpos 0) 1 2) 1e20)", "(sqrt (if (> xpos 0) 1e-37 2e-37))"}) {
    for (const WorldOptions& mode : every_mode()) {
      for (const int count : {1, 300}) {
        World world(Scene::parse(fmt::format(
                        "list = [{{ name = 'a' }}]\nsprite = [{{ lists = ['a'], count = {}, spread = {{ xpos "
                        "= 1 }}, motion = '(set! yvel (* (* {} 1e-20) 1e38))' }}]",
                        count, tiny)),
                    mode);
        world.step();
        EXPECT_THAT(world.sprites(0), testing::Each(testing::Field(&SpriteState::yvel, 0))) << tiny;
      }
    }
  }
}

TEST(Differential, CollisionsBirthsAndMessagesAgreeAtAnyThreadCount) {
  const tbb::global_control allow_more_than_the_cores(tbb::global_control::max_allowed_parallelism, 4);
  const Scene scene = Scene::parse(R"x(list = [{ name = "all" }, { name = "chips" }]
[[sprite]]
name = "chip"
program = "jitter xpos, 3\nbst 3\nl-remove chips"
[[sprite]]
count = 20000
lists = ["all"]
box = [2, 2]
spread = { xpos = 30, ypos = 30, xvel = 90, yvel = 90 }
motion = """(while true (when (touching all) (set! frame (dot hit-normal (vec 1 2))))
                        (when (< (random) 0.03) (emit chipped xpos))
                        (spawn chip :into chips :count 4 :xpos xpos))""")x");
  World alone(scene, {.threads = 1}),
      shared(scene, {.threads = 4, .testing = {.threads_for_any_wave = true}});
  step(alone, 3);
  step(shared, 3);
  EXPECT_GT(shared.statistics().threaded_waves, 0U);
  EXPECT_EQ(shared.hash(), alone.hash());
  EXPECT_EQ(shared.events().size(), alone.events().size());
  EXPECT_GT(alone.events().size(), 300U);
}

TEST(Differential, AgreesOnProgramsThatAreCutUpOrTooLongToOptimise) {
  for (const int lines : {60, 1400}) {
    const std::string crowd = "[[sprite]]\nlists = ['a']\ncount = 40\nxvel = 1\n";
    const std::string scene =
        fmt::format("rate = 10\nlist = [{{ name = 'a' }}]\n{0}motion = '{1}'\n{0}program = \"{2}\"", crowd,
                    repeated("(set! xvel (* xvel (random 2))) (wait (random 0.3)) ", lines),
                    repeated(R"(jitter xpos 9\njitter yvel xpos\nbeq xpos 90\n)", lines));
    World reference(Scene::parse(scene), {.backend = BackendKind::interpreter});
    step(reference, 130);
    for (const WorldOptions& mode : instruction_sets()) {
      World world(reference.scene(), mode);
      step(world, 130);
      EXPECT_EQ(world.hash(), reference.hash()) << lines;
    }
  }
}

TEST(Differential, ShrinkingKeepsOnlyWhatFails) {
  const auto fails = [](const std::string& text) {
    return text.find("(bad") != std::string::npos && text.find("count") != std::string::npos;
  };
  EXPECT_EQ(shrink("seed = 1\ncount = 2\n(seq (a 1) (bad (+ 1 2)) (b))\nother\n", fails),
            "count = 2\n(seq  (bad ) )\n");
}

}  // namespace
}  // namespace sparkjit::test
