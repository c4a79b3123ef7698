#include <fmt/format.h>

#include <cfenv>

#include "support.hpp"

// What the conformance cases leave out, with values worked out from docs/assembly.md.
namespace sparkjit::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::SizeIs;

SPARKJIT_ON_EACH_BACKEND(Assembly);

const std::string all_and_made = "[[list]]\nname = 'all'\n[[list]]\nname = 'made'\n";
const std::string only_all = "each_step = [{ list = 'all' }]\n" + all_and_made;

std::string sprite(const std::string& name, const std::string& keys, const std::string& program) {
  return fmt::format("[[sprite]]\nname = '{}'\n{}\nprogram = '''{}'''\n", name, keys, program);
}

std::string runner(const std::string& name, const std::string& program, const std::string& keys = "") {
  return sprite(name, "lists = ['all']\n" + keys, program);
}

TEST_P(Assembly, AverageRoundsTheExactSumTowardZero) {
  const World world =
      run(all_and_made + sprite("other", "xpos = 2147483647\nypos = -4\nxvel = -2147483648\nyvel = 4", "") +
              runner("a", "avg xpos other\navg ypos other\navg xvel other\navg yvel other",
                     "xpos = 2147483645\nypos = 1\nxvel = -2147483647\nyvel = 1"),
          1);
  EXPECT_EQ(named(world, "a"), (SpriteState{2147483646, -1, -2147483647, 2, 0, 1}));
}

TEST_P(Assembly, FrameTakesTheRemainderOfAnyValue) {
  const World world =
      run(all_and_made +
              runner("a", "set frame -2147483648\nset xpos frame\nset frame 2147483647", "frames = 1000"),
          1);
  EXPECT_EQ(named(world, "a"), (SpriteState{-648, 0, 0, 0, 647, 1}));
}

TEST_P(Assembly, ReadsFloatsTowardZeroAndAddKeepsTheFraction) {
  const World world = run(
      only_all + "[[sprite]]\nname = 'real'\nxpos = -2.75\nypos = 1.5\nxvel = 1e20\n" +
          runner("a", "trk xpos real\ntrk xvel real\nclone real\nl-add made\nadd ypos xpos\nset yvel xpos"),
      1);
  EXPECT_EQ(named(world, "a"), (SpriteState{-2, 0, 2147483647, 0, 0, 1}));
  EXPECT_THAT(world.sprites(1), ElementsAre(SpriteState{-2.75, -0.5, 1e20F, -2, 0, 1, true}));
}

TEST_P(Assembly, ClonesSeeWhatTheRunningSpriteHasWritten) {
  const World world = run(
      only_all + runner("a", "add xpos 5\nclone a\nl-add made\nadd xpos 1\nclone a\nl-add made\ntrk tick a",
                        "tick = 7"),
      1);
  EXPECT_THAT(world.sprites(1),
              testing::UnorderedElementsAre(SpriteState{6, 0, 0, 0, 0, 1}, SpriteState{5, 0, 0, 0, 0, 8}));
}

TEST_P(Assembly, NamingADestroyedSpriteExitsFromTheNextWave) {
  for (const std::string use : {"trk ypos", "avg ypos", "clone", "xchgp"}) {
    const std::string program = fmt::format("add xpos 1\n{} gone\nl-add made\nadd yvel 1", use);
    const World world = run(only_all + runner("gone", "destroy") + runner("a", program), 3);
    EXPECT_EQ(named(world, "a").xpos, 3) << use;
    EXPECT_THAT(world.sprites(1), ElementsAre(Field(&SpriteState::yvel, 1))) << use;
  }
}

TEST_P(Assembly, LoadingNoProgramTurnsIntegersToFloats) {
  const World world =
      run(all_and_made + "[[sprite]]\nname = 'still'\n" + runner("a", "add xpos 3\nloadp still"), 2);
  EXPECT_EQ(named(world, "a"), (SpriteState{3, 0, 0, 0, 0, 0, true}));
}

TEST_P(Assembly, SwapsProgramsWhenTheWaveEnds) {
  const World world =
      run(all_and_made + runner("a", "ce-gt 0\nxchgp b\nadd xpos 1") + runner("b", "add ypos 1"), 3);
  EXPECT_EQ(named(world, "a"), (SpriteState{1, 2, 0, 0, 0, 3}));
  EXPECT_EQ(named(world, "b"), (SpriteState{0, 1, 0, 0, 0, 3}));
}

TEST_P(Assembly, SwapsThatShareASpriteDoNotHappen) {
  const World world =
      run(all_and_made + runner("a", "xchgp c") + runner("b", "xchgp c") + runner("c", "add ypos 1"), 3);
  EXPECT_EQ(named(world, "c").ypos, 3);
}

TEST_P(Assembly, OnlyANameKeepsASpriteThatIsInNoList) {
  const World world = run(all_and_made + runner("a", "l-remove all\nclone a") +
                              "[[sprite]]\nlists = ['all']\nprogram = 'lrem all'",
                          2);
  EXPECT_EQ(world.statistics().live, 1U);
  EXPECT_EQ(named(world, "a").tick, 1);
}

TEST_P(Assembly, ScheduleRunsAListOnItsSteps) {
  World world =
      run("each_step = [{ list = 'all', period = 12, on = [5, 0] }]\n" + all_and_made + runner("a", ""), 0);
  std::vector<int> steps;
  for (int n = 0; n < 20; ++n) {
    world.step();
    if (named(world, "a").tick > static_cast<int>(steps.size())) steps.push_back(n);
  }
  EXPECT_THAT(steps, ElementsAre(0, 5, 12, 17));
}

TEST_P(Assembly, AWaveThatWouldPassTheLimitMakesNoBirths) {
  const std::string scene =
      "max_sprites = 251\n" + only_all + sprite("p", "xpos = 4", "") +
      "[[sprite]]\ncount = 100\nlists = ['all']\nprogram = '''add xpos 1\nclone p\nl-add made'''";
  const World world = run(scene, 3);
  EXPECT_THAT(world.sprites(0), testing::AllOf(SizeIs(100), Each(Field(&SpriteState::xpos, 3))));
  EXPECT_THAT(world.sprites(1), testing::AllOf(SizeIs(100), Each(Field(&SpriteState::xpos, 4))));
  EXPECT_THAT(run_errors(world), HasSubstr("max_sprites, which is 251 (2 times)"));
}

TEST_P(Assembly, APassEndsAtTheWaveLimit) {
  const World world = run(only_all + runner("a", "clone a\nl-add all"), 1);
  EXPECT_EQ(world.statistics().updates, 1000U);
  EXPECT_THAT(run_errors(world), HasSubstr("limit of 1000 waves"));
}

TEST_P(Assembly, RowsGiveEachCopyItsValues) {
  const World world = run(all_and_made +
                              "[[sprite]]\nlists = ['all']\nypos = 2\nframes = 4\nrows = [{ xpos = 64 }, { "
                              "ypos = 9.5, frame = 6 }]",
                          0);
  EXPECT_THAT(world.sprites(0),
              ElementsAre(SpriteState{64, 2, 0, 0, 0, 0, true}, SpriteState{0, 9.5, 0, 0, 2, 0, true}));
}

TEST_P(Assembly, HostsRoundingModeIsIgnoredAndKept) {
  const std::string scene = only_all + "[[sprite]]\nname = 'real'\nxpos = 0.1\n" +
                            runner("a", "clone real\nladd made\nadd xpos 16777217");
  const std::uint64_t expected = run(scene, 1).hash();
  std::fesetround(FE_UPWARD);
  const std::uint64_t hash = run(scene, 1).hash();
  const volatile float one = 1, tiny = 1e-20F;
  const volatile float sum = one + tiny;
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(hash, expected);
  EXPECT_GT(sum, 1);
}

}  // namespace
}  // namespace sparkjit::test
