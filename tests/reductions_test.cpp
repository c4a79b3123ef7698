#include <fmt/format.h>

#include <cmath>

#include "support.hpp"

namespace sparkjit::test {
namespace {

SPARKJIT_ON_EACH_BACKEND(Reductions);

/// Sprites whose `xpos` counts from 1, in the lists `a` and `b`.
std::string counted(int count, const std::string& motion) {
  std::string rows;
  for (int n = 1; n <= count; ++n) rows += fmt::format("{{ xpos = {} }},", n);
  return fmt::format(
      "list = [{{ name = 'a' }}, {{ name = 'b' }}]\n[[sprite]]\nlists = ['a']\nrows = [{}]\nmotion = '{}'\n",
      rows, motion);
}

double written(const World& world, const char* name) { return std::get<float>(world.blackboard(name)); }

TEST_P(Reductions, ACountEqualsZeroBeforeItsFirstAddition) {
  for (const auto& [test, holds] : {std::pair("(= (bb kills) 0)", true),
                                    {"(= false (param p))", true},
                                    {"(= (bb kills) (param p))", true},
                                    {"(!= (bb kills) 0)", false},
                                    {"(= (bb kills) 1)", false},
                                    {"(= (bb kills) \"a\")", false}}) {
    const World world = run(counted(1, fmt::format("(set! ypos (if {} 1 2))", test)), 1);
    EXPECT_EQ(world.sprites(0).at(0).ypos, holds ? 1 : 2) << test;
  }
}

TEST_P(Reductions, ASumIsExactWhateverItsTerms) {
  const World world =
      run(counted(9001,
                  "(while true (bb-add! count 1) (bb-add! parts (/ (- xpos 4500.5) 1024))"
                  " (bb-add! mixed (if (< xpos 9001) (* 1e12 (- (* 2 (mod xpos 2)) 1)) 0.125))"
                  " (when (< xpos 12) (bb-add! few xpos)) (bb-add! odd (sqrt (- xpos 2))))"),
          3);
  EXPECT_EQ(written(world, "count"), 3 * 9001);
  EXPECT_EQ(written(world, "parts"), 3 * 4500.5 / 1024);
  EXPECT_EQ(written(world, "mixed"), 3 * 0.125);
  EXPECT_EQ(written(world, "few"), 3 * 66);
  EXPECT_TRUE(std::isnan(written(world, "odd")));
}

TEST_P(Reductions, SumsGoToTheNamesThatEachSpriteChooses) {
  const World world = run(counted(100, "(bb-add! (if (<= xpos 40) low high) xpos)"), 1);
  EXPECT_EQ(written(world, "low"), 820);
  EXPECT_EQ(written(world, "high"), 5050 - 820);
}

TEST_P(Reductions, ASumThatIsNotYetSeenIsSavedWhole) {
  World world = run(
      counted(100, "(bb-add! k (if (= xpos 1) 1e9 0.25)) (wait 0) (bb-add! k (if (= xpos 1) -1e9 0))"), 0);
  const std::uint64_t before = world.hash();
  world.run_list(0);
  World restored = World::restore(world.scene(), world.save(), GetParam());
  EXPECT_EQ(restored.hash(), world.hash());
  EXPECT_NE(restored.hash(), before);
  restored.run_list(0);
  restored.step();
  EXPECT_EQ(written(restored, "k"), 24.75);
}

TEST_P(Reductions, TheGreatestOfEachSpritesLastWriteStands) {
  const World world = run(counted(9001,
                                  "(bb-set! most (- 5 (abs (- xpos 8500)))) (bb-set! below (- xpos))"
                                  " (bb-set! again xpos) (when (> xpos 70) (bb-set! again 3))"),
                          1);
  EXPECT_EQ(written(world, "most"), 5);
  EXPECT_EQ(written(world, "below"), -1);
  EXPECT_EQ(written(world, "again"), 70);
}

TEST_P(Reductions, AWriteInALaterPassReplacesTheGreatest) {
  World world = run(counted(500, "(bb-set! k xpos) (wait 0) (bb-set! k (- 100 xpos))"), 0);
  world.run_list(0);
  world.run_list(0);
  world.step();
  EXPECT_EQ(written(world, "k"), 99);
}

TEST_P(Reductions, PushesFromEverySpriteAddUp) {
  const World world =
      run(counted(9001, "(impulse center forward (/ xpos 4096) :on hub) (impulse center down 0.5 :on hub)") +
              "[[sprite]]\nname = 'hub'\nmass = 2\n",
          1);
  EXPECT_EQ(named(world, "hub").xvel, static_cast<float>(9001.0 * 9002 / 2 / 4096 / 2));
  EXPECT_EQ(named(world, "hub").yvel, 9001 * 0.25);
}

}  // namespace
}  // namespace sparkjit::test
