#include <fmt/format.h>

#include "support.hpp"

// What programs and the host hear of events and the blackboard, however seldom they look.
namespace sparkjit::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

/// `xpos` is the sum of the payloads that it has heard, and `ypos` the last.
std::string listener_scene(const std::string& calls, const std::string& lists = "'a'") {
  return fmt::format(
      "each_step = [{}]\nlist = [{{ name = 'a' }}, {{ name = 'b' }}]\n[[sprite]]\nname = 'ear'\nlists = "
      "[{}]\n"
      "motion = '(on ping (set! xpos (+ xpos event)) (set! ypos event) (set! frame (random 1e6)))'\n",
      calls, lists);
}

/// Each step's payload is its number.
void ping_for(World& world, int steps) {
  for (int n = 0; n < steps; ++n) {
    world.deliver("ping", static_cast<float>(world.statistics().steps + 1));
    world.step();
  }
}

int sum_of(int first, int last) { return (first + last) * (last - first + 1) / 2; }

SPARKJIT_ON_EACH_BACKEND(Listening);

TEST_P(Listening, EachEventIsHeardOnceAndInOrderHoweverTheSpriteIsRun) {
  for (const char* calls :
       {"{ list = 'a' }", "{ list = 'a' }, { list = 'b' }", "{ list = 'a', period = 6, on = [5] }",
        "{ single = 'ear', period = 4, on = [3] }",
        "{ list = 'a', period = 4, on = [0, 3] }, { list = 'b', period = 3, on = [1] }"}) {
    World world = run(listener_scene(calls, "'a', 'b'"), 0),
          interrupted = run(listener_scene(calls, "'a', 'b'"), 0);
    for (int n = 0; n < 24; ++n) {
      ping_for(world, 1);
      ping_for(interrupted, 1);
      if (n < 3 || n % 7 == 0) interrupted = World::restore(world.scene(), interrupted.save(), GetParam());
    }
    EXPECT_EQ(named(world, "ear").xpos, sum_of(1, 24)) << calls;
    EXPECT_EQ(named(world, "ear").ypos, 24);
    EXPECT_EQ(interrupted.hash(), world.hash()) << calls;
  }
}

TEST_P(Listening, GoesBack256Steps) {
  World world = run(listener_scene("{ list = 'a', period = 400 }"), 0);
  ping_for(world, 401);
  EXPECT_EQ(named(world, "ear").xpos, sum_of(401 - 256, 401));
}

TEST_P(Listening, WorksInTheHostsOwnPassesAndAcrossAChangeOfList) {
  World world = run(listener_scene("{ list = 'b' }"), 0);
  world.run_list(0);
  ping_for(world, 5);
  world.run_list(0);
  world.run_list(0);
  EXPECT_EQ(named(world, "ear").xpos, sum_of(1, 5));
  ping_for(world, 5);
  world.leave(world.sprite("ear"), 0);
  world.join(world.sprite("ear"), 1);
  ping_for(world, 1);
  EXPECT_EQ(named(world, "ear").xpos, sum_of(1, 11));
}

TEST_P(Listening, ANewbornHearsNothingFromBeforeItsFirstRun) {
  World world = run(listener_scene("{ list = 'b', period = 5, on = [4] }"), 0);
  ping_for(world, 2);
  world.spawn(world.sprite("ear"), 1, 1);
  ping_for(world, 8);
  EXPECT_EQ(world.sprites(1).at(0).xpos, sum_of(6, 10));
}

TEST_P(Listening, AnEventOfTheFirstStepIsHeard) {
  World world =
      run("event = [{ step = 1, name = 'go' }]\nlist = [{ name = 'p' }]\nsprite = [{ name = 'a', lists = "
          "['p'], motion = '(wait-event go) (set! xpos 5)' }, { name = 'b' }]",
          0);
  world.run("(on go (set! xpos (+ xpos 1)))", {.target = "b"});
  world.step();
  world = World::restore(world.scene(), world.save(), GetParam());
  step(world, 4);
  EXPECT_EQ(named(world, "a").xpos, 5);
  EXPECT_EQ(named(world, "b").xpos, 1);
}

TEST_P(Listening, APausedScriptMissesEvents) {
  World world = run("sprite = [{ name = 'a' }]", 3);
  Script script = world.run("(on ping (set! xpos (+ xpos event)))", {.target = "a"});
  ping_for(world, 2);
  script.pause();
  ping_for(world, 2);
  script.resume();
  ping_for(world, 1);
  EXPECT_EQ(named(world, "a").xpos, 5 + 8);
}

TEST_P(Listening, EachProgramsLastWriteCountsAndTheGreatestStands) {
  const auto written = [](const std::string& sprites) {
    return run("list = [{ name = 'a' }, { name = 'b' }]\nsprite = [" + sprites + "]", 1)
        .blackboard("hp")
        .number();
  };
  EXPECT_EQ(written("{ lists = ['a'], motion = '(bb-set! hp 10) (bb-set! hp 3)' }"), 3);
  EXPECT_EQ(written("{ lists = ['a'], motion = '(let ((n 9)) (repeat 4 (set! n (- n 1)) (bb-set! hp n)))' }"),
            5);
  EXPECT_EQ(written("{ lists = ['a'], vars = { key = 'hp' }, motion = '(bb-set! hp 10) (bb-set! key 2)' }"),
            2);
  EXPECT_EQ(written("{ lists = ['a', 'b'], motion = '(bb-set! hp 10) (wait 0) (bb-set! hp 3)' }"), 3);
  EXPECT_EQ(written("{ lists = ['a'], rows = [{ xpos = 4 }, { xpos = 7 }], motion = '(bb-set! hp 10) "
                    "(bb-set! hp xpos)' }, { lists = ['b'], motion = '(bb-set! hp 6)' }"),
            7);
}

const std::string chatter =
    "list = [{ name = 'a' }]\nsprite = [{ lists = ['a'], count = 1000, motion = '(while true (emit tock "
    "tick))' }]";

TEST(UntakenEvents, AreKeptOverSteps) {
  World world(Scene::parse(chatter));
  step(world, 3);
  EXPECT_THAT(world.events(), SizeIs(1000));
  const std::vector<Event> taken = world.take_events();
  ASSERT_THAT(taken, SizeIs(3000));
  EXPECT_EQ(taken.front().payload, Value(0));
  EXPECT_EQ(taken.back().payload, Value(2));
  EXPECT_THAT(world.take_events(), IsEmpty());
  EXPECT_EQ(run_errors(world), "");
}

TEST(UntakenEvents, AreCountedWhenTheyAreDropped) {
  World world(Scene::parse(chatter));
  for (int n = 0; n < 1000; ++n) world.run_list(0);
  EXPECT_EQ(run_errors(world), "");
  const std::vector<Event> taken = world.take_events();
  ASSERT_THAT(taken, SizeIs(65'536 + 1000));
  EXPECT_EQ(taken.back().payload, Value(999));
  EXPECT_EQ(world.statistics().dropped_events, 933'464U);
  EXPECT_THAT(run_errors(world), HasSubstr("933464 events were dropped"));
}

TEST(UntakenEvents, DoNotGrow) {
  if (!can_measure_memory) GTEST_SKIP();
  World world(Scene::parse(chatter));
  step(world, 300);
  const double before = resident_bytes();
  step(world, 3000);
  EXPECT_LT(resident_bytes() - before, 1e6);
}

TEST(FirstStep, IsHeardByWhatTheHostSpawnsOrRunsItself) {
  const std::string listener =
      "list = [{ name = 'a' }]\n[[sprite]]\nname = 'p'\nmotion = '(wait-event go) (set! xpos 5)'\n";
  for (const bool spawns : {true, false}) {
    World world(Scene::parse(spawns ? listener : "each_step = []\n" + listener + "lists = ['a']"));
    if (spawns) world.spawn(world.sprite("p"), 0, 1);
    world.deliver("go");
    for (int n = 0; n < 2; ++n) {
      world.step();
      if (!spawns) world.run_list(0);
    }
    EXPECT_EQ(world.sprites(0).at(0).xpos, 5) << spawns;
  }
}

}  // namespace
}  // namespace sparkjit::test
