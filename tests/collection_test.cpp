#include <fmt/format.h>

#include "support.hpp"

// A world frees what the host gave it and no longer uses, and nothing else.
namespace sparkjit::test {
namespace {

SPARKJIT_ON_EACH_BACKEND(Collection);

void force_collection(World& world) {
  world.deliver("unheard", std::string(20 << 20, 'x'));
  world.deliver("unheard");
  ASSERT_LT(world.save().size(), 1U << 20);
}

TEST_P(Collection, KeepsEveryNameThatIsStillHeld) {
  World world = run(R"x(
list = [{ name = "all" }]
[[sprite]]
name = "keeper"
lists = ["all"]
vars = { mood = "calm" }
motion = """(wait-event first) (set! mood event)
            (wait-event second) (let ((held event)) (wait-event tell) (emit told mood) (emit told held))"""
)x",
                    1);
  const auto deliver_and_step = [&](const char* event, const Value& payload) {
    world.deliver(event, payload);
    force_collection(world);
    world.step();
  };
  Script script = world.run(
      "(wait-event first) (bb-set! note event) (let ((held event)) (wait-event tell) (emit told (list-held "
      "held)))"
      "(defn list-held (name) name) (emit told \"spelt\") (emit told (param given))");
  std::vector<std::string> heard;
  script.on("told", [&](const Event& event) { heard.push_back(event.payload.name()); });
  world.set_parameter("given", "a parameter");
  world.step();
  deliver_and_step("first", "one");
  deliver_and_step("second", "two");
  force_collection(world);
  for (int n = 0; n < 20; ++n) world.set_parameter("filler", fmt::format("takes a freed id {}", n));
  world.deliver("tell");
  world.step();
  force_collection(world);

  std::vector<std::string> told;
  for (const Event& event : world.events()) {
    if (event.name == "told") told.push_back(event.payload.name());
  }
  EXPECT_THAT(told, testing::ElementsAre("one", "spelt", "a parameter", "one", "two"));
  EXPECT_THAT(heard, testing::ElementsAre("one", "spelt", "a parameter"));
  EXPECT_EQ(world.blackboard("note"), Value("one"));
}

TEST_P(Collection, FreesTheNamesOfDeadSprites) {
  if (!can_measure_memory) GTEST_SKIP();
  // A name in a variable makes the back end watch every named sprite.
  World world =
      run("list = [{ name = 'all' }]\nsprite = [{ name = 'eye', lists = ['all'], vars = { prey = 'eye' }, "
          "motion = '(while true (set! prey (param next)) (set! xpos (of prey xpos)))' }]",
          0);
  const auto name_many = [&](int first, int end) {
    for (int n = first; n < end; ++n) {
      const std::string name = n % 2 == 0 ? "again" : fmt::format("enemy {}", n);
      const SpriteId enemy = world.create_sprite();
      world.name_sprite(enemy, name);
      world.move(enemy, n, 0);
      world.set_parameter("next", name);
      world.step();
      ASSERT_EQ(world.sprites(0)[0].xpos, n);
      world.destroy(enemy);
    }
  };
  name_many(0, 100'000);
  const double before = resident_bytes();
  name_many(100'000, 500'000);
  EXPECT_LT(resident_bytes() - before, 3e6);
}

TEST_P(Collection, KeepsProgramsThatOnlyClonesHoldAndTheirPlaces) {
  World world = run("list = [{ name = 'all' }]\n[[sprite]]\nname = 'seed'", 0);
  const SpriteId seed = world.sprite("seed");
  for (int n = 1; n <= 4; ++n) {
    world.load_program(seed, fmt::format("add xpos {}", 1000 * n), Language::assembly);
    world.run_single(seed);
    world.place(seed, 0, 0);
    world.load_program(seed, n < 4 ? fmt::format("add xpos {}", n) : "(wait 0) (loop)",
                       n < 4 ? Language::assembly : Language::motion);
    world.spawn(seed, 0, 300);
  }
  world.clear_program(seed);
  world.step();
  force_collection(world);
  world.step();
  force_collection(world);
  std::map<double, int> counts;
  for (const SpriteState& sprite : world.sprites(0)) ++counts[sprite.xpos];
  EXPECT_EQ(counts, (std::map<double, int>{{0, 300}, {2, 300}, {4, 300}, {6, 300}}));
  EXPECT_THAT(run_errors(world), testing::HasSubstr("<program>:1:10:"));
}

TEST_P(Collection, DoesNotChangeTheOrderOfEvents) {
  const auto names_after = [](bool collects) {
    World world =
        run("list = [{ name = 'all' }]\nsprite = [{ name = 'a', lists = ['all'] }, "
            "{ name = 'b', lists = ['all'] }]",
            0);
    world.load_program(world.sprite("a"), "(emit y)", Language::motion);
    world.clear_program(world.sprite("a"));
    if (collects) force_collection(world);
    world.load_program(world.sprite("b"), "(emit x)", Language::motion);
    world.load_program(world.sprite("a"), "(emit y)", Language::motion);
    world.step();
    return event_names(world);
  };
  EXPECT_THAT(names_after(false), testing::ElementsAre("x", "y"));
  EXPECT_THAT(names_after(true), testing::ElementsAre("x", "y"));
}

TEST_P(Collection, LeavesABlockWholeWhenADeadLanesProgramGoes) {
  World world = run("list = [{ name = 'all' }]\nsprite = [{ name = 'p' }, { name = 'q' }]", 0);
  std::vector<SpriteId> sprites;
  for (int n = 0; n < 8; ++n) {
    world.load_program(sprites.emplace_back(world.create_sprite()),
                       n == 0 ? "(wait 1) (spawn p :into all)" : "(wait 1) (spawn q :into all)",
                       Language::motion);
  }
  world.destroy(sprites[0]);
  force_collection(world);
  world.property("angle");
  EXPECT_EQ(World::restore(world.scene(), world.save()).hash(), world.hash());
}

TEST_P(Collection, ChangesNeitherWhichNameIsGreatestNorWhichParametersAreKnown) {
  for (const bool collects : {false, true}) {
    World world = run("", 0);
    world.evaluate("(param gust) \"Zebra\"");
    if (collects) force_collection(world);
    world.evaluate("(bb-set! k zebra)");
    world.evaluate("(bb-set! k apple)");
    world.step();
    EXPECT_THAT(world.blackboard("k").name(), testing::StrCaseEq("zebra"));
    EXPECT_EQ(refusal([&] { world.command(R"({"command": "motion.set", "param": "gust", "value": 1})"); }),
              "");
  }
}

TEST(Faults, OnlyTheLatestFaultsAreKept) {
  World world(Scene::parse("budget = 1"), {.backend = BackendKind::interpreter});
  for (int n = 0; n < 1100; ++n) refusal([&] { world.evaluate(fmt::format("(loop (emit e{}x))", n)); });
  const std::vector<Diagnostic> errors = world.errors();
  const auto mentions = [&](const char* word) {
    return std::ranges::count_if(
        errors, [&](const Diagnostic& error) { return error.to_string().find(word) != std::string::npos; });
  };
  EXPECT_EQ(errors.size(), 1000U);
  EXPECT_EQ(mentions("e99x"), 0);
  EXPECT_EQ(mentions("e100x"), 1);
  EXPECT_EQ(mentions("e1099x"), 1);
}

/// The growth in bytes over the rounds after the first `warm_up`.
double growth_over(int warm_up, int rounds, const std::function<void(int)>& round) {
  for (int n = 0; n < warm_up; ++n) round(n);
  const double before = resident_bytes();
  for (int n = warm_up; n < warm_up + rounds; ++n) round(n);
  return resident_bytes() - before;
}

TEST(Soak, ReloadingAModuleKeepsNoMore) {
  if (!can_measure_memory) GTEST_SKIP();
  World world(Scene::parse(""));
  const std::string source = ";" + std::string(30'000, '.') + "\n(defn one () 1) (loop (wait (one)))";
  const auto reload = [&](int) {
    world.load_module("level", source);
    world.step();
  };
  EXPECT_LT(growth_over(100, 1000, reload), 4e6);
}

TEST(Soak, AThousandDifferentReloadsKeepNoMoreKernels) {
  if (!can_measure_memory) GTEST_SKIP();
  World world(Scene::parse("list = [{ name = 'all' }]\nsprite = [{ name = 'seed' }]"),
              {.backend = BackendKind::compiled});
  const auto reload = [&](int n) {
    // The comment is long, so that the world collects early. No two programs have one shape.
    std::string source = ";" + std::string(20'000, '.') + "\n";
    for (int bit = 0; bit < 11; ++bit)
      source += (n >> bit & 1) != 0 ? "(set! xpos (* xpos ypos))" : "(set! ypos (- xpos ypos))";
    world.load_program(world.sprite("seed"), source + "(destroy)", Language::motion);
    world.load_module("level",
                      fmt::format("(defn tag () \"take {}\") (emit (tag)) (spawn seed :into all)", n));
    world.step();
  };
  EXPECT_LT(growth_over(300, 1000, reload), 3e6);
  EXPECT_GE(world.statistics().kernels, 1300U);
}

TEST(Soak, DifferentEvaluationsAndStringsKeepNoMore) {
  if (!can_measure_memory) GTEST_SKIP();
  World world(Scene::parse(""), {.backend = BackendKind::interpreter});
  const auto evaluate = [&](int n) { EXPECT_EQ(world.evaluate(fmt::format("(+ {} 1)", n)), Value(n + 1)); };
  EXPECT_LT(growth_over(2000, 10'000, evaluate), 3e6);
  EXPECT_LT(
      growth_over(2000, 50'000,
                  [&](int) { world.load_module("m", "(wait 1)"), world.evaluate("1"), world.take_events(); }),
      3e6);
  const auto tell = [&](int n) { world.set_parameter("message", fmt::format("{:0200}", n)); };
  EXPECT_LT(growth_over(30'000, 200'000, tell), 3e6);
}

TEST(Soak, TenMillionStepsOfAFountainKeepNoMore) {
  if (!can_measure_memory) GTEST_SKIP();
  World world(Scene::parse(R"x(
list = [{ name = "taps" }, { name = "drops", blur = "followers" }]
[[sprite]]
name = "drop"
program = "add xpos xvel\nadd ypos yvel\nadd yvel 1\nce-lt 24\ndestroy"
[[sprite]]
lists = ["taps"]
program = "ce-jitter 3\nclone drop\nl-add drops\njitter xvel 4"
)x"));
  EXPECT_LT(growth_over(100'000, 10'000'000, [&](int) { world.step(); }), 1e6);
  EXPECT_GT(world.statistics().updates, 60'000'000U);
}

}  // namespace
}  // namespace sparkjit::test
