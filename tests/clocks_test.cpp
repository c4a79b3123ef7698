#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "support.hpp"

// Angles and clocks after a long time.
namespace sparkjit::test {
namespace {

constexpr double turn = 2 * std::numbers::pi;
constexpr int steps_in_a_month = 31 * 24 * 3600 * 60;

std::string one_sprite(const std::string& keys, const std::string& program) {
  return fmt::format(
      "list = [{{ name = 'all' }}]\n[[sprite]]\nname = 'a'\nlists = ['all']\n{}\nmotion = '''{}'''\n", keys,
      program);
}

double angle_of(World& world) { return world.get(world.sprite("a"), world.property("angle")); }

SPARKJIT_ON_EACH_BACKEND(Clocks);

TEST_P(Clocks, AnAngleIsUntouchedWithin256Turns) {
  for (const float angle : {1608.0F, -1608.0F, 7.0F}) {
    World world = run(one_sprite(fmt::format("angle = {}\nspin = 0", angle), ""), 3);
    EXPECT_EQ(angle_of(world), angle);
  }
}

TEST_P(Clocks, AnAngleLosesOnlyWholeTurns) {
  for (const char* program :
       {"(set! spin 3000)", "(set! spin -3000)", "(while true (set! angle (+ angle 50)))"}) {
    World world = run(one_sprite("", program), 0);
    for (int n = 0; n < 200; ++n) {
      const double before = angle_of(world);
      world.step();
      ASSERT_LE(std::abs(angle_of(world)), 256 * turn + 1e-3);
      ASSERT_NEAR(std::abs(std::remainder(angle_of(world) - before, turn)), 8 * turn - 50, 3e-4) << program;
    }
  }
}

TEST_P(Clocks, AWheelKeepsItsSpeed) {
  // As far as it would have come in three and a half days.
  const World world = run(
      one_sprite(
          "angle = 1.9e6\nspin = 6.2831853",
          "(let ((before 0)) (while true (set! xpos (mod (- angle before) 360deg)) (set! before angle)))"),
      20'000);
  EXPECT_NEAR(named(world, "a").xpos, turn / 60, 2e-4);
}

TEST_P(Clocks, OverAngleRunsOnceATurnAcrossTheLostTurns) {
  for (const int sense : {1, -1}) {
    // Ten turns, of which the sixth passes 256.
    const World world =
        run(one_sprite(fmt::format("angle = {}\nspin = {}", sense * 250.4 * turn, sense * 5 * turn),
                       "(over-angle self (from 95deg 96deg) (set! ypos (+ ypos 1)))"),
            121);
    EXPECT_EQ(named(world, "a").ypos, 10);
  }
}

TEST_P(Clocks, AgeAndTimeAreTheNearestFloats) {
  for (const double rate : {60.0, 59.94, 7.0}) {
    for (const int tick : {0, steps_in_a_month + 5}) {
      World world =
          run(fmt::format("rate = {}\n", rate) +
                  one_sprite(fmt::format("tick = {}", tick), "(while true (set! xpos age) (set! ypos time))"),
              0);
      for (int n = 0; n < 300; ++n) {
        world.step();
        ASSERT_EQ(named(world, "a").xpos, static_cast<float>((tick + n) / rate)) << rate << " " << n;
        ASSERT_EQ(named(world, "a").ypos, static_cast<float>(n / rate));
      }
    }
  }
}

TEST_P(Clocks, PeriodicKeepsItsPhaseAfterAMonth) {
  for (const double period : {2.0, 0.1, 0.7}) {
    World world = run(one_sprite(fmt::format("tick = {}", steps_in_a_month),
                                 fmt::format("(while true (set! xpos (periodic {} 3)))", period)),
                      0);
    for (int n = 0; n < 130; ++n) {
      world.step();
      ASSERT_NEAR(named(world, "a").xpos, 3 * std::sin(turn * (steps_in_a_month + n) / 60 / period), 1e-5)
          << period;
    }
  }
}

}  // namespace
}  // namespace sparkjit::test
