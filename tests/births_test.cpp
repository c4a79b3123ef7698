#include <fmt/format.h>

#include <cmath>

#include "support.hpp"

// When and where children are born, and when they are first drawn.
namespace sparkjit::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::Field;
using testing::IsEmpty;
using testing::SizeIs;

std::string emitter_scene(const std::string& emitter, const std::string& child = "motion = ''",
                          const std::string& lists = "{ name = 'emitters' }, { name = 'made' }") {
  return fmt::format("list = [{}]\n[[sprite]]\nlists = ['emitters']\n{}\n[[sprite]]\nname = 'child'\n{}",
                     lists, emitter, child);
}

std::vector<double> gaps_in_x(std::vector<SpriteState> sprites) {
  std::ranges::sort(sprites);
  std::vector<double> gaps;
  for (std::size_t n = 1; n < sprites.size(); ++n) gaps.push_back(sprites[n].xpos - sprites[n - 1].xpos);
  EXPECT_GT(gaps.size(), 5U);
  return gaps;
}

SPARKJIT_ON_EACH_BACKEND(BirthsAtARate);

TEST_P(BirthsAtARate, LieEvenlyAlongAMovingEmitter) {
  for (const int rate : {25, 60, 90, 1000}) {
    const World world =
        run(emitter_scene(fmt::format(
                "xvel = 1800\nmotion = '(while true (spawn child :into made :rate {} :along true))'", rate)),
            20);
    EXPECT_THAT(gaps_in_x(world.sprites(1)), Each(DoubleNear(1800.0 / rate, 1e-3))) << rate;
  }
}

TEST_P(BirthsAtARate, MoveOnlyForThePartOfAStepThatTheyLived) {
  const std::string emitter = "motion = '(while true (spawn child :into made :rate 150))'";
  for (const char* child : {"xvel = 600\nmotion = ''", "motion = '(set! xvel 600)'"}) {
    for (const char* lists :
         {"{ name = 'emitters' }, { name = 'made' }", "{ name = 'made' }, { name = 'emitters' }"})
      EXPECT_THAT(gaps_in_x(drawn_sprites(run(emitter_scene(emitter, child, lists), 20), "made")),
                  Each(DoubleNear(4, 1e-3)));
  }
  // 20 steps of 10 units, less the 0 to 4 that had passed before the first birth.
  EXPECT_NEAR(std::ranges::max(run(emitter_scene(emitter, "xvel = 600\nmotion = ''"), 20).sprites(1)).xpos,
              198, 2);
}

TEST_P(BirthsAtARate, MoveWholeStepsInAssembly) {
  const World world = run(
      emitter_scene("motion = '(while true (spawn child :into made :rate 150))'", "program = 'add xpos, 10'"),
      4);
  ASSERT_THAT(world.sprites(1), SizeIs(10));
  for (const SpriteState& child : world.sprites(1)) EXPECT_EQ(child.xpos, 10 * child.tick);
}

TEST_P(BirthsAtARate, AddUpOverEmittersThatEachOweLessThanOne) {
  const World world = run(
      emitter_scene("count = 1000\nmotion = '(for 0.5s (spawn child :into made :rate 1.5)) (destroy)'"), 60);
  EXPECT_NEAR(world.count(1), 750, 5 * std::sqrt(1000 * 0.75 * 0.25));
}

TEST_P(BirthsAtARate, AreExactOverWholeSecondsAndSpreadOverEachOne) {
  World world =
      run(emitter_scene("count = 6000\nmotion = '(while true (spawn child :into made :rate 2))'"), 0);
  for (int made = 0; made < 60; ++made) {
    const std::uint64_t before = world.count(1);
    world.step();
    EXPECT_NEAR(world.count(1) - before, 200, 5 * std::sqrt(200)) << made;
  }
  EXPECT_EQ(world.count(1), 12'000U);
}

TEST_P(BirthsAtARate, AlongStartsWhereTheSpawnerWasFirstPut) {
  const std::string program =
      "motion = '(while true (set! xpos 150) (spawn {} :into made :count 8 :along true))'";
  const World direct = run(emitter_scene(fmt::format(fmt::runtime(program), "child")), 1);
  EXPECT_THAT(direct.sprites(1), testing::AllOf(SizeIs(8), Each(Field(&SpriteState::xpos, 150))));

  // A clone has had a tick, but no run.
  const World cloned =
      run(emitter_scene(R"(program = "ce-gt 0\nclone child\nl-add emitters")",
                        fmt::format(fmt::runtime(program), "dot") + "\n[[sprite]]\nname = 'dot'"),
          1);
  EXPECT_THAT(cloned.sprites(1), testing::AllOf(SizeIs(8), Each(Field(&SpriteState::xpos, 150))));
}

SPARKJIT_ON_EACH_BACKEND(Newborns);

TEST_P(Newborns, AreNotDrawnBeforeTheirFirstRun) {
  for (const int count : {1, 700}) {
    for (const std::string& emitter :
         {fmt::format("motion = '(while true (spawn child :into made :count {}))'", count),
          fmt::format("motion = '(while true (spawn child :into made :rate {}))'", 60 * count),
          fmt::format("count = {}\nprogram = \"clone child\\nl-add made\"", count)}) {
      World world = run(
          emitter_scene(emitter, "motion = '(set! ypos 1)'", "{ name = 'made' }, { name = 'emitters' }"), 3);
      for (const World& seen : {World::restore(world.scene(), world.save(), GetParam()), std::move(world)}) {
        EXPECT_EQ(seen.count(0), 3U * count);
        EXPECT_THAT(drawn_sprites(seen, "made"),
                    testing::AllOf(SizeIs(2 * count), Each(Field(&SpriteState::ypos, 1))))
            << emitter;
      }
    }
  }
}

TEST_P(Newborns, StartAlongWhereTheirSpawnerIsPutWhateverItsTick) {
  const World world = run(R"x(list = [{ name = "a" }, { name = "b" }]
sprite = [{ name = "k" }, { lists = ["a"], tick = 5, motion = "(set! xpos 150) (spawn k :into b :count 3 :along true)" }])x",
                          1);
  EXPECT_THAT(world.sprites(1),
              testing::AllOf(SizeIs(3), testing::Each(testing::Field(&SpriteState::xpos, 150))));
}

TEST_P(Newborns, OfTheHostWaitForARunToo) {
  World world = run(emitter_scene("frame = 0"), 0);
  EXPECT_THAT(drawn_sprites(world, "emitters"), SizeIs(1));
  world.step();
  world.empty_list(1);
  world.spawn(world.sprite("child"), 1, 5);
  EXPECT_THAT(drawn_sprites(world, "made"), IsEmpty());
  EXPECT_THAT(world.sprites(1), SizeIs(5));
  world.run_list(1);
  EXPECT_THAT(drawn_sprites(world, "made"), SizeIs(5));
}

TEST_P(Newborns, AreDrawnAtOnceIfNoMotionProgramWillRun) {
  const std::string emitter = "motion = '(spawn child :into made :rate 120)'",
                    made_first = "{ name = 'made' }, { name = 'emitters' }";
  for (const char* child : {"", "program = ''"})
    EXPECT_THAT(drawn_sprites(run(emitter_scene(emitter, child, made_first), 1), "made"), SizeIs(2));
  EXPECT_THAT(drawn_sprites(run("each_step = [{ list = 'emitters' }]\n" + emitter_scene(emitter), 1), "made"),
              SizeIs(2));
}

}  // namespace
}  // namespace sparkjit::test
