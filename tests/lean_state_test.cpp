#include <fmt/format.h>
#include <numeric>

#include "scalar.hpp"
#include "support.hpp"

namespace sparkjit::test {
namespace {

SPARKJIT_ON_EACH_BACKEND(LeanState);

constexpr int crowd_size = 3000;

/// Sprites whose `ypos` counts from 0, and then one named `last`.
std::string crowd(const std::string& motion, const std::string& keys = "") {
  std::string rows;
  for (int n = 0; n < crowd_size; ++n) rows += fmt::format("{{ ypos = {} }},", n);
  return fmt::format(
      "list = [{{ name = 'a' }}]\n[[sprite]]\nlists = ['a']\nrows = [{0}]\nmotion = '{1}'\n{2}\n"
      "[[sprite]]\nname = 'last'\nlists = ['a']\nypos = {3}\nmotion = '{1}'\n{2}\n",
      rows, motion, keys, crowd_size);
}

/// Each sprite's `xpos` must be what `expected` gives for its number.
void expect_places(const World& world, const std::function<int(int)>& expected) {
  const std::vector<SpriteState> sprites = world.sprites(0);
  ASSERT_EQ(sprites.size(), crowd_size + 1);
  for (const SpriteState& sprite : sprites) {
    ASSERT_EQ(sprite.xpos, expected(static_cast<int>(sprite.ypos))) << sprite.ypos;
    ASSERT_EQ(sprite.tick, world.statistics().steps);
  }
}

TEST_P(LeanState, ACounterWidensWhenAWaitOutgrowsAByte) {
  World world =
      run(crowd("(wait (* dt (+ 1 (mod ypos 7)))) (wait (* dt (+ 240 (mod ypos 30)))) (set! xpos 1)"), 238);
  for (int steps = 238; steps < 280; ++steps, world.step())
    expect_places(world, [&](int n) { return steps > 241 + n % 7 + n % 30 ? 1 : 0; });
}

TEST_P(LeanState, AKeptPeriodFollowsTheHostsChanges) {
  WorldOptions options = GetParam();
  options.testing.any_path_is_hot = true;
  World world(Scene::parse(
                  crowd("(loop (set! xpos (+ xpos 1)) (wait (* (floor every) dt)))", "vars = { every = 1 }")),
              options);
  std::vector<float> periods(crowd_size + 1, 1);
  std::vector<int> moves(periods.size()), next_moves(periods.size());
  for (int steps = 0; steps < 330; ++steps) {
    if (steps == 2 || steps == 20) {
      // The second time, some outgrow a byte.
      for (std::size_t n = 0; n < periods.size(); ++n) periods[n] = 1 + n % (steps == 2 ? 5 : 300);
      world.write(0, "every", std::span<const float>(periods));
    }
    if (steps == 11) world.set(world.sprite("last"), world.property("every"), periods.back() = 7);
    world.step();
    for (std::size_t n = 0; n < periods.size(); ++n) {
      if (next_moves[n] != steps) continue;
      ++moves[n];
      next_moves[n] += static_cast<int>(periods[n]);
    }
    if (steps % 10 == 9) expect_places(world, [&](int n) { return moves[n]; });
  }
}

TEST(HotPaths, GetKernelsAndAreLeftWhenAConditionChanges) {
  World world(
      Scene::parse(crowd("(while true (set! xpos (+ xpos (if (> (param gain) 0) (* 2 ypos) (- ypos)))))")),
      {.backend = BackendKind::compiled});
  int sum = 0;
  std::vector<std::uint64_t> kernels;
  for (const auto& [gain, steps] : {std::pair(1, 9), {1, 400}, {0, 1}, {1, 1}, {0, 400}, {1, 1}}) {
    world.set_parameter("gain", gain);
    step(world, steps);
    sum += steps * (gain > 0 ? 2 : -1);
    expect_places(world, [&](int n) { return sum * n; });
    kernels.push_back(world.statistics().kernels - (kernels.empty() ? 0 : kernels[0]));
  }
  // One finds the path, and each of the two has its own.
  EXPECT_THAT(std::vector(kernels.begin() + 1, kernels.end()), testing::ElementsAre(2, 2, 2, 3, 3));
}

TEST_P(LeanState, WhatFollowsAWaitIsDoneForEachSpriteThatWakes) {
  WorldOptions options = GetParam();
  options.testing.any_path_is_hot = true;
  // The roots are exact, and costly enough to be left to the vectors that need them.
  World world(Scene::parse(crowd(
                  "(loop (wait (* dt (+ 9 (mod ypos 61)))) (set! xpos (+ xpos (sqrt (* ypos ypos))))"
                  " (wait (* dt (sqrt (* (+ 1 (mod ypos 3)) (+ 1 (mod ypos 3)))))) (set! xpos (+ xpos 1)))")),
              options);
  for (int steps = 1; steps < 150; ++steps) {
    world.step();
    if (steps % 7 != 0) continue;
    expect_places(world, [&](int n) {
      const int first = 9 + n % 61, period = first + 1 + n % 3;
      return (steps - 1 + period - first) / period * n + (steps - 1) / period;
    });
  }
}

TEST(HotPaths, OfATrialRunAreCompiledWithTheRest) {
  const Scene scene = Scene::parse(crowd("(while true (set! xpos (if (param on) (sqrt ypos) (sin ypos))))"));
  scene.prepare({}, 400);
  World world(scene, {.backend = BackendKind::compiled});
  const std::uint64_t prepared = world.statistics().kernels;
  step(world, 400);
  EXPECT_EQ(world.statistics().kernels, prepared);
}

TEST_P(LeanState, WhatFollowsTheLastOfManyWaitsIsDone) {
  for (const int waits : {12, 13, 14, 19, 20, 37}) {
    World world = run("list = [{ name = 'a' }]\n[[sprite]]\nlists = ['a']\nmotion = '" +
                          repeated("(wait 0) (set! xpos (+ xpos 1))", waits) + "'",
                      waits);
    EXPECT_EQ(world.sprites(0).at(0).xpos, waits - 1);
    world.step();
    EXPECT_EQ(world.sprites(0).at(0).xpos, waits);
  }
}

TEST_P(LeanState, ManyVariablesAreCopiedAfterAWait) {
  std::string copies, variables;
  for (int n = 0; n < 13; ++n) {
    copies += fmt::format("(set! a{0} b{0})", n);
    variables += fmt::format("{0}a{1} = 0, b{1} = 0", n > 0 ? ", " : "", n);
  }
  World world =
      run(crowd("(loop (wait (* dt (+ 2 (mod ypos 7)))) " + copies + ")", "vars = { " + variables + " }"), 0);
  std::vector<double> values(crowd_size + 1);
  std::iota(values.begin(), values.end(), 1);
  for (int n = 0; n < 13; ++n) world.write(0, fmt::format("b{}", n), std::span<const double>(values));
  step(world, 5);
  world.read(0, "a12", std::span(values));
  for (int n = 0; n <= crowd_size; ++n) ASSERT_EQ(values[n], n % 7 <= 2 ? n + 1 : 0) << n;
}

TEST_P(LeanState, SleepersWakeInTheirOwnSteps) {
  for (const int spread : {1, 50, 400}) {
    World world =
        run(crowd(fmt::format(
                "(when (> ypos 9) (repeat 2 (wait (* dt (+ 100 (mod ypos {})))) (set! xpos (+ xpos 1))))",
                spread)),
            0);
    for (int steps = 0; steps < 260; ++steps, world.step())
      expect_places(world,
                    [&](int n) { return n > 9 ? std::clamp((steps - 1) / (100 + n % spread), 0, 2) : 0; });
  }
}

TEST_P(LeanState, SleepersCanBePushedSavedAndRewound) {
  const std::string scene = crowd("(wait (* dt (+ 100 (mod ypos 9)))) (set! xpos (+ xpos 1))");
  World world = run(scene, 40), reference(Scene::parse(scene), {.backend = BackendKind::interpreter});
  step(reference, 40);
  EXPECT_EQ(world.hash(), reference.hash());
  Checkpoint asleep;
  world.checkpoint(asleep);
  World restored = World::restore(world.scene(), world.save(), GetParam());
  step(world, 5);
  world.rewind(asleep);
  for (World* const each : {&world, &restored}) {
    step(*each, 10);
    each->set(each->sprite("last"), each->property("xvel"), 60);
    step(*each, 54);
    expect_places(*each, [](int n) { return (n == crowd_size ? 54 : 0) + (n % 9 < 4 ? 1 : 0); });
  }
}

TEST_P(LeanState, WhatCanStillActDoesNotSleep) {
  const std::string flow =
      "[[flow]]\nname = 'wind'\nstrength = 0\n[[motion]]\nname = 'm'\nsource = '(seq (wait 1) (flow-source "
      "wind :strength 9))'\n";
  EXPECT_GT(named(run(crowd("(wait 99)", "drag = 1") + flow, 70), "last").xpos, 0);
  EXPECT_EQ(
      named(run(crowd("(race (wait 99) (seq (wait-until (> tick 60)) (set! xpos 2)))"), 70), "last").xpos, 2);
  World listening = run(crowd("(on go (set! xpos 3)) (wait 99)"), 70);
  listening.deliver("go");
  listening.step();
  EXPECT_EQ(named(listening, "last").xpos, 3);
}

TEST_P(LeanState, SleepChangesNoBitWhateverABodyHas) {
  for (const auto& [motion, keys] :
       {std::pair("(wait 9)", "angle = 1e12\nspin = 0"),
        {"(wait 9)", "angle = 2\nspin = 0\ndrag = 0\nmass = 3"},
        {"(set! xvel (* -1 (abs xvel))) (race (force center forward -1e-37) (seq)) (wait 9)", ""},
        {"(motor z 0 :max-torque 0) (wait 9) (set! xpos (if (stalled) (power) (work)))", ""}}) {
    World reference(Scene::parse(crowd(motion, keys)), {.backend = BackendKind::interpreter});
    step(reference, 5);
    EXPECT_EQ(run(crowd(motion, keys), 5).hash(), reference.hash()) << motion << keys;
  }
}

TEST(FusedMultiplyAdd, RoundsOnce) {
  // The product lies halfway between two floats, so the least further amount decides.
  constexpr float factor = 1 + 0x1p-12F, lower = 1 + 0x1p-11F;
  EXPECT_EQ(fused(factor, factor, 0x1p-60F), lower + 0x1p-23F);
  EXPECT_EQ(fused(factor, factor, -0x1p-60F), lower);
  EXPECT_EQ(fused(factor, factor, -lower), 0x1p-24F);
}

}  // namespace
}  // namespace sparkjit::test
