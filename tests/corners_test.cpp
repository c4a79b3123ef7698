#include <fmt/format.h>

#include <set>

#include <bit>
#include <cmath>

#include "support.hpp"

// Places where two features meet, and where both back ends could agree on a wrong answer.
namespace sparkjit::test {
namespace {

using testing::HasSubstr;

SPARKJIT_ON_EACH_BACKEND(Corners);

std::string one_sprite_with(const std::string& motion) {
  return fmt::format(
      "[[list]]\nname = 'all'\n[[sprite]]\nname = 'it'\nlists = ['all']\nbox = [8, 8]\nmotion = '''{}'''\n",
      motion);
}

TEST_P(Corners, DrawsDoNotComeBackAtAnotherSiteInAnotherRun) {
  World world = run(one_sprite_with("(loop (set! xpos (random)) (set! ypos (random)) (wait 0))"), 0);
  std::set<double> draws;
  for (int n = 0; n < 20; ++n) {
    world.step();
    draws.insert({named(world, "it").xpos, named(world, "it").ypos});
  }
  EXPECT_EQ(draws.size(), 40U);
}

TEST_P(Corners, ABoundTickKeepsItsValueOverAWait) {
  const World world = run(one_sprite_with("(wait 0) (let ((t tick)) (wait 0.1s) (set! frame t))"), 12);
  EXPECT_EQ(named(world, "it").frame, 1);
}

TEST_P(Corners, AScriptDoesNotTouchItsOwnTarget) {
  World world = run(one_sprite_with("(wait 1)"), 0);
  EXPECT_EQ(world.evaluate("(touching all)", {.target = "it"}), Value(false));
  world.spawn(world.sprite("it"), 0, 1, {{"xpos", {2}}});
  EXPECT_EQ(world.evaluate("(touching all)", {.target = "it"}), Value(true));
}

TEST_P(Corners, APlaceIsReportedOnceWhateverItsMessages) {
  World world = run("", 0);
  world.run(R"((loop (cmd "motion.stop" :id (+ tick 100)) (wait 0)))");
  step(world, 5);
  ASSERT_EQ(world.errors().size(), 1U);
  EXPECT_EQ(world.errors()[0].count, 5U);
}

TEST_P(Corners, ListenersHearWhatHappensBetweenSteps) {
  World world = run("", 0);
  Script script = world.run("(wait 1)");
  int heard = 0;
  script.on("motion:stop", [&](const Event&) { ++heard; });
  script.stop();
  step(world, 2);
  EXPECT_EQ(heard, 1);
}

TEST_P(Corners, PassesAloneDoNotPileUpEvents) {
  World world =
      run("[[list]]\nname = 'all'\n[[sprite]]\ncount = 1000\nlists = ['all']\nprogram = 'sound ping'", 0);
  for (int pass = 0; pass < 200; ++pass) world.run_list(0);
  EXPECT_THAT(world.events().size(), testing::AllOf(testing::Ge(65'536U), testing::Lt(140'000U)));
}

TEST_P(Corners, ARefusedSpawnChangesNothing) {
  World world = run(one_sprite_with("(wait 1)"), 1);
  const std::uint64_t before = world.hash();
  EXPECT_THAT(refusal([&] { world.spawn(world.sprite("it"), 0, 1, {{"angle", {1}}, {"bogus", {2}}}); }),
              HasSubstr("bogus"));
  EXPECT_EQ(world.hash(), before);
}

const std::string two_lists = R"(each_step = [{ list = "a" }]
[[list]]
name = "a"
blur = "followers"
[[list]]
name = "b"
[[sprite]]
xpos = 1
lists = ["a"]
program = "ladd b"
[[sprite]]
xpos = 2
lists = ["a"]
program = "eoc"
[[sprite]]
xpos = 3
lists = ["b"]
)";

TEST_P(Corners, AListKeepsItsOrderOverASave) {
  const World world = run(two_lists, 2);
  EXPECT_EQ(World::restore(world.scene(), world.save(), GetParam()).sprites(0), world.sprites(0));
}

TEST_P(Corners, ASaveKeepsEventsBeforeTheFirstStepAndTheNextIds) {
  World world =
      run("list = [{ name = 'all' }]\nsprite = [{ lists = ['all'], motion = '(on say (emit said))' }]", 0);
  world.destroy(world.create_sprite());
  world.run_list(0);
  world.deliver("say");
  World restored = World::restore(world.scene(), world.save(), GetParam());
  EXPECT_EQ(restored.create_sprite(), world.create_sprite());
  restored.run_list(0);
  restored.step();
  EXPECT_EQ(event_names(restored), std::vector<std::string>{"said"});
}

TEST_P(Corners, NumbersOfEverySizeAreSavedExactly) {
  World world = run("", 0);
  std::vector numbers{7.038531e-26F, -0.0F};
  for (int exponent = -37; exponent <= 38; ++exponent) {
    for (const double digits : {1.0, -1.25})
      numbers.push_back(static_cast<float>(digits * std::pow(10, exponent)));
  }
  for (const float number : numbers) {
    world.set_parameter("n", number);
    const Value back = *World::restore(world.scene(), world.save(), GetParam()).evaluate("(param n)");
    ASSERT_EQ(std::bit_cast<std::uint32_t>(back.number()), std::bit_cast<std::uint32_t>(number)) << number;
  }
}

TEST_P(Corners, ASnapshotsWholeNumbersMustFit) {
  World world = run("", 0);
  const std::string snapshot = world.run("(wait 1)").snapshot();
  const std::size_t start = snapshot.find("\"key\":") + 6, size = snapshot.find(',', start) - start;
  const auto adopt = [&](const char* key) {
    return refusal([&] { world.adopt(std::string(snapshot).replace(start, size, key)); });
  };
  for (const char* key : {"1.4e11", "4294967296", "-1", "0.5"})
    EXPECT_THAT(adopt(key), HasSubstr("whole number")) << key;
  for (const char* key : {"4294967295", "7.0"}) EXPECT_EQ(adopt(key), "") << key;
}

TEST_P(Corners, APartIsFoundByAnySpellingInTheProgramOrTheRows) {
  const std::string boat = "[[sprite]]\nlists = ['all']\nactuators = { Main_Engine = { force = 60 } }\n";
  const World world =
      run("list = [{ name = 'all' }]\n" + boat +
              "motion = '(let ((w Main_Engine)) (loop (fire w) (set! w mainengine) (wait 0)))'\n" + boat +
              "vars = { v = '' }\nrows = [{ v = 'main-engine' }]\nmotion = '(while true (fire v))'",
          3);
  EXPECT_EQ(run_errors(world), "");
  for (const SpriteState& sprite : world.sprites(0)) EXPECT_NEAR(sprite.xvel, 3, 1e-4);
}

TEST(CornersOfLimits, AreNamedWhereverTheyAreMet) {
  const auto body = [](int actuators, const std::string& motion) {
    std::string scene = "[[sprite]]\nmotion = '" + motion + "'\n[sprite.actuators]\n";
    for (int n = 0; n < actuators; ++n) scene += fmt::format("a{} = {{ force = 1 }}\n", n);
    return load_errors(scene);
  };
  const std::string long_program = repeated("(set! xpos (+ xpos 1))", 30'000);
  EXPECT_THAT(body(3000, ""), HasSubstr("limit of 1024 names of actuators"));
  EXPECT_EQ(body(1, long_program), "");
  EXPECT_THAT(body(1000, long_program), HasSubstr("limit of 100000 operations"));
  std::string flows;
  for (int n = 0; n < 1024; ++n) flows += fmt::format("[[flow]]\nname = 'f{}'\n", n);
  EXPECT_THAT(load_errors(flows + "[[flow]]"), HasSubstr("limit of 1024 flows"));
}

TEST_P(Corners, AVisitorMayReadLists) {
  const World world = run(two_lists, 2);
  std::multiset<double> seen;
  world.visit(0, [&](const BlockView& block) {
    EXPECT_EQ(world.sprites(1).size() + world.sprites(0).size(), 4U);
    for (std::uint32_t lane = 0; lane < block.lanes; ++lane) {
      if (!block.is_live(lane)) continue;
      EXPECT_EQ(block.past[0].bits(lane), block.xpos.bits(lane));
      seen.insert(SpriteState::from(block, lane).xpos);
    }
  });
  EXPECT_THAT(seen, testing::ElementsAre(1, 2));
}

TEST(CornersOfLimits, AMisspellingInDoublingDefinitionsIsReportedOnce) {
  std::string source = "(defn a0 () (set! xpos sped))";
  for (int n = 1; n <= 14; ++n) source += fmt::format("(defn a{0} () (a{1}) (a{1}))", n, n - 1);
  const std::string errors = load_errors(one_sprite_with(source + "(a14)"));
  EXPECT_THAT(errors, HasSubstr("'sped' is not a variable"));
  EXPECT_EQ(errors.find("is not a variable"), errors.rfind("is not a variable"));
}

TEST(CornersOfLimits, ListsDoNotNest) {
  EXPECT_THAT(load_errors(one_sprite_with("(let ((a (list 1 1)) (b (list a a))) (wait 1))")),
              HasSubstr("a list cannot hold another list"));
}

TEST(CornersOfLimits, DottedKeysAddUpThroughInlineTables) {
  std::string scene = "a = ";
  for (int n = 0; n < 200; ++n) scene += "{ x = 1, a.b.c = ";
  EXPECT_THAT(load_errors(scene + "1" + std::string(200, '}')), HasSubstr("nesting limit of 256"));
}

TEST(CornersOfLimits, AScenesFlowsAreCounted) {
  std::string scene;
  for (int n = 0; n <= 1024; ++n) scene += fmt::format("[[flow]]\nname = 'f{}'\n", n);
  EXPECT_THAT(load_errors(scene), HasSubstr("limit of 1024 flows"));
}

TEST(CornersOfLimits, AScenesScriptsAreCounted) {
  std::string source;
  for (int n = 0; n <= 65'536; ++n) source += "(wait 1)";
  const Scene scene = Scene::parse("[[motion]]\nsource = '" + source + "'");
  EXPECT_THAT(refusal([&] { World(scene, {.backend = BackendKind::interpreter}); }),
              HasSubstr("limit of 65536"));
}

}  // namespace
}  // namespace sparkjit::test
