#include <fmt/format.h>

#include <cmath>

#include "dice.hpp"
#include "support.hpp"

// What the tables in words/ cannot show: many sprites, large sources, and files.
namespace sparkjit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string crowd(const std::string& keys, const std::string& motion) {
  return fmt::format("[[list]]\nname = 'all'\n[[sprite]]\nlists = ['all']\n{}\nmotion = '''{}'''\n", keys,
                     motion);
}

TEST(MotionText, AndJsonAreOneTree) {
  const std::vector<std::pair<std::string, std::string>> pairs{
      {R"((emit "stroke" side))", R"([["emit",{"s":"stroke"},"side"]])"},
      {"(f :by -0.5 true ())\n(g)", R"([["f",":by",-0.5,true,[]],["g"]])"},
      {R"((emit "a \"b\"\né"))", R"([["emit",{"s":"a \"b\"\né"}]])"},
      {R"((when {"param":"row","op":">","value":0} 1))",
       R"([["when",{"param":"row","op":">","value":0},1]])"},
      {"((lambda (x) x) 1)", R"([[["lambda",["x"],"x"],1]])"},
      {"42", "[42]"},
      {"\"a\"\n(f)", R"([{"s":"a"},["f"]])"},
      {"", "[]"}};
  for (const auto& [text, as_json] : pairs) {
    EXPECT_EQ(motion_to_json(text), as_json);
    EXPECT_EQ(motion_to_text(as_json), text);
  }
  EXPECT_EQ(motion_to_text(R"(["wait", "250ms"])"), "(wait 0.25)");
  EXPECT_EQ(motion_to_text("\xEF\xBB\xBF; a\r\n( Wait\t180deg ) ; b"), "(Wait 3.1415927)");
  EXPECT_EQ(motion_to_text(motion_to_json("time (wait 1)")), "(seq time)\n(wait 1)");
  EXPECT_THAT(refusal([] { motion_to_json("(wait\n  (1"); }), HasSubstr(":2:3: this '(' is never closed"));
}

TEST(MotionLimits, DefinitionsThatDoubleAtEachLevelAreRefused) {
  for (const std::string leaf : {"1", "(wait 1)"}) {
    std::string source = "(defmotion f0 () " + leaf + ")";
    for (int level = 1; level <= 60; ++level)
      source += fmt::format("(defmotion f{0} () (f{1}) (f{1}))", level, level - 1);
    EXPECT_THAT(load_errors(crowd("", source + "(f60)")), HasSubstr("limit of 100000 operations")) << leaf;
  }
}

TEST(MotionLimits, FormsNest256Deep) {
  const auto nested = [](int depth) { return repeated("(seq ", depth) + "1" + repeated(")", depth); };
  EXPECT_EQ(load_errors(crowd("", nested(256))), "");
  EXPECT_THAT(load_errors(crowd("", nested(257))), HasSubstr("nesting limit of 256"));
  EXPECT_THAT(load_errors(crowd("", repeated("[", 100000))), HasSubstr("nesting limit of 256"));
}

SPARKJIT_ON_EACH_BACKEND(Motion);

TEST_P(Motion, SineAndCosineKeepTheirStatedAccuracy) {
  for (const auto& [reach, error] : {std::pair{100, 1e-6}, {10000, 1e-4}}) {
    const World world = run(crowd(fmt::format("count = 20000\nspread = {{ xpos = {} }}", reach),
                                  "(emit v (vec (sin xpos) (cos xpos)))"),
                            1);
    double worst = 0;
    for (const Event& event : world.events()) {
      const Vector& found = event.payload.vector();
      worst = std::max({worst, std::abs(found[0] - std::sin(double{event.xpos})),
                        std::abs(found[1] - std::cos(double{event.xpos}))});
    }
    EXPECT_EQ(world.events().size(), 20000U);
    EXPECT_LT(worst, error);
  }
}

TEST_P(Motion, NoiseIsSmoothCentredAndBounded) {
  const World world = run(crowd("count = 20000\nspread = { xpos = 300, ypos = 300 }",
                                "(emit v (vec (noise xpos ypos 0.3) (noise (+ xpos 0.01) ypos 0.3) "
                                "(noise (+ xpos 5) ypos 0.3)))"),
                          1);
  double sum = 0, squares = 0, far_products = 0, most = 0, steepest = 0;
  for (const Event& event : world.events()) {
    const auto [here, near, far] = event.payload.vector();
    sum += here;
    squares += here * here;
    far_products += here * far;
    most = std::max<double>(most, std::abs(here));
    steepest = std::max(steepest, std::abs(near - here) / 0.01);
  }
  EXPECT_NEAR(sum / 20000, 0, 0.02);
  EXPECT_NEAR(far_products / squares, 0, 0.04);
  EXPECT_THAT(most, testing::AllOf(testing::Gt(0.7), testing::Le(1)));
  EXPECT_LT(steepest, 5);
}

TEST_P(Motion, DrawsAreUniformAndIndependentWhereverTheyStand) {
  // Each program leaves two draws from 0 to 8 in each event.
  const std::string many = "count = 16000", emit = "(emit v (vec a b))";
  const std::vector<std::string> scenes{
      crowd(many, "(let ((a (* 8 (random))) (b (- (random 2 10) 2)))" + emit + ")"),
      crowd(many, "(let ((a (random 8))) (wait 0) (let ((b (random 8)))" + emit + "))"),
      crowd(many, "(let ((a 0) (b 0)) (repeat 2 (set! a b) (set! b (random 8)))" + emit + ")"),
      crowd(many, "(defn draw () (random 8)) (let ((a (draw)) (b (draw)))" + emit + ")"),
      crowd("", "(repeat 2 (repeat 4000 (emit v (vec (random 8) (random 8)))) (wait 0))"),
      crowd("count = 4", "(repeat 4 (spawn kid :into all :count 1000 :xpos (random 8) :ypos (random 8)))") +
          "[[sprite]]\nname = 'kid'\nmotion = '(emit v position)'"};
  for (const std::string& scene : scenes) {
    World world = run(scene, 0);
    std::array<double, 64> cells{};
    double draws = 0, chi_square = 0;
    for (int n = 0; n < 2; ++n) {
      world.step();
      for (const Event& event : world.events()) {
        const Vector& pair = event.payload.vector();
        ++cells.at(8 * static_cast<std::size_t>(pair[0]) + static_cast<std::size_t>(pair[1]));
        ++draws;
      }
    }
    for (const double cell : cells) chi_square += std::pow(cell - draws / 64, 2) / (draws / 64);
    // With 63 degrees of freedom, chance leaves this range once in 10,000 times.
    EXPECT_THAT(chi_square, testing::AllOf(testing::Gt(28), testing::Lt(117))) << scene;
  }
}

TEST_P(Motion, EveryWaitThatEndsOnHalfAStepRoundsUp) {
  std::string rows;
  for (int n = 0; n < 300; ++n)
    rows += fmt::format("{{ xpos = {}.{:02}5, ypos = {} }},", n / 100, n % 100, n + 1);
  const World world =
      run("rate = 100\n" + crowd("rows = [" + rows + "]", "(wait xpos) (set! xpos tick)"), 302);
  for (const SpriteState& sprite : world.sprites(0)) EXPECT_EQ(sprite.xpos, sprite.ypos);
}

TEST_P(Motion, ATenthOfASecondIsSixStepsAfterFourteenDays) {
  World world =
      run(crowd(fmt::format("tick = {}", 14 * 24 * 3600 * 60), "(loop (wait 0.1s) (emit beat))"), 0);
  std::vector<int> beats;
  for (int n = 0; n < 20; ++n) {
    world.step();
    if (!world.events().empty()) beats.push_back(n);
  }
  EXPECT_THAT(beats, ElementsAre(6, 12, 18));
}

TEST_P(Motion, ProgramsGetAtMost4096EventsOfANameAndTheHostGetsAll) {
  World world =
      run(crowd("count = 5000", "(emit ping) (emit unheard)") +
              "[[sprite]]\nname = 'ear'\nlists = ['all']\nmotion = '(on ping (set! xpos (+ xpos 1)))'",
          1);
  EXPECT_EQ(world.events().size(), 10000U);
  world.step();
  EXPECT_EQ(named(world, "ear").xpos, 4096);
  ASSERT_EQ(world.errors().size(), 1U);
  EXPECT_THAT(run_errors(world), HasSubstr("at most 4096 events named 'ping'"));
}

TEST_P(Motion, ABudgetErrorStopsOnlyThoseThatMetItAndIsReportedOnce) {
  const World world = run(crowd("rows = [{ xpos = 9999 }, { xpos = 20000 }, { xpos = 3 }, { xpos = 1e9 }]",
                                "(repeat xpos (set! ypos (+ ypos 1))) (wait 0) (set! frame 1)"),
                          2);
  for (const SpriteState& sprite : world.sprites(0)) EXPECT_EQ(sprite.frame, sprite.xpos < 10000 ? 1 : 0);
  ASSERT_EQ(world.errors().size(), 1U);
  EXPECT_EQ(world.errors()[0].count, 2U);
}

TEST_P(Motion, PushesOnAnotherBodySumExactlyInAnyOrder) {
  for (const std::string rows : {"{ xpos = 1e7 }, { xpos = 0.25 }, { xpos = -1e7 }",
                                 "{ xpos = -1e7 }, { xpos = 1e7 }, { xpos = 0.25 }"}) {
    const World world = run(crowd("rows = [" + rows + "]", "(impulse center forward xpos :on crate)") +
                                "[[sprite]]\nname = 'crate'",
                            1);
    EXPECT_EQ(named(world, "crate").xvel, 0.25);
  }
}

TEST_P(Motion, AnEmitterThatIsPlacedLeavesNoStreak) {
  World world = run(R"toml(
    list = [{ name = "guns", blur = "followers" }, { name = "smoke" }]
    sprite = [{ name = "puff", motion = "" },
              { name = "gun", lists = ["guns"], motion = "(while true (spawn puff :into smoke :count 4 :along true))" }]
    )toml",
                    2);
  const auto last_move = [&] {
    double move = NAN;
    world.visit(0, [&](const BlockView& block) { move = block.xpos[0] - block.past[0][0]; });
    return move;
  };
  world.place(world.sprite("gun"), 5000, 0);
  world.step();
  EXPECT_EQ(last_move(), 0);
  EXPECT_EQ(std::ranges::count(world.sprites(1), 0, &SpriteState::xpos), 8);
  EXPECT_EQ(std::ranges::count(world.sprites(1), 5000, &SpriteState::xpos), 4);
  world.move(world.sprite("gun"), 5030, 0);
  world.step();
  EXPECT_EQ(last_move(), 30);
}

TEST_P(Motion, TheHostSpawnsInOneCallOrNotAtAll) {
  World world =
      run("max_sprites = 9\nlist = [{ name = 'a' }]\nsprite = [{ name = 'bit', yvel = 60, motion = '' }]", 0);
  const SpriteId bit = world.sprite("bit");
  world.spawn(bit, 0, 2, {{"xpos", {1, 2}}, {"ypos", {7}}});
  EXPECT_THAT(refusal([&] { world.spawn(bit, 0, 7); }), HasSubstr("max_sprites"));
  EXPECT_THAT(refusal([&] { world.spawn(bit, 0, 1'000'000'000'000); }), HasSubstr("max_sprites"));
  EXPECT_THAT(refusal([&] { world.spawn(bit, 0, 3, {{"xpos", {1, 2}}}); }), HasSubstr("xpos"));
  EXPECT_THAT(refusal([&] { world.spawn(bit, 0, 1, {{"xpso", {1}}}); }), HasSubstr("did you mean 'xpos'"));
  world.step();
  EXPECT_THAT(world.sprites(0), testing::UnorderedElementsAre(SpriteState{1, 8, 0, 60, 0, 1, true},
                                                              SpriteState{2, 8, 0, 60, 0, 1, true}));
}

TEST_P(Motion, ReadsMapsAsTiledAndSpreadsheetsWriteThem) {
  const Scratch scratch;
  const std::string scene = scratch.write(
      "s.toml",
      crowd("box = [1, 1]\nyvel = 6000\nrows = [{ xpos = 5 }, { xpos = 15 }, { xpos = 25 }]",
            "(when (touching ground) (emit hit (floor (+ 0.5 (vec-y hit-pos)))))") +
          "[[list]]\nname = 'tiles'\n[[map]]\nname = 'ground'\ntile = [10, 10]\nposition = [0, 20]\n"
          "file = 'm.csv'\nlist = 'tiles'");
  for (const std::string csv :
       {"-1,3,-1\n0,1,-1\n", "-1.0,3.0,-1.0\n0.0,1e0,-1.0", "\xEF\xBB\xBF-1,3,-1\r\n0,1,-1\r\n\r\n",
        "-1,-2147483645,-1,\n0,1,-1", "\"-1\"; \"3\";\"-1\"\r0;1;-1"}) {
    scratch.write("m.csv", csv);
    World world(Scene::load(scene), GetParam());
    world.step();
    EXPECT_THAT(world.events(), ElementsAre(Event{"hit", 19, 15, 0}, Event{"hit", 29, 5, 0}));
    EXPECT_THAT(world.sprites(1),
                ElementsAre(SpriteState{10, 20, 0, 0, 3, 0, true}, SpriteState{0, 30, 0, 0, 0, 0, true},
                            SpriteState{10, 30, 0, 0, 1, 0, true}));
  }
  for (const auto& [csv, message] :
       {std::pair{"1,2\n3,x", "m.csv:2:3: 'x'"}, {"1,2\n3", "m.csv:2:1: this row has 1"}}) {
    scratch.write("m.csv", csv);
    EXPECT_THAT(refusal([&] { Scene::load(scene); }), HasSubstr(message));
  }
}

TEST_P(Motion, ASpriteThatIsPutAtItsHitIsClearOfWhatItHit) {
  const World world = run(crowd("count = 4000\nbox = [-0.3, -0.7, 1.1, 2.3]\nxpos = 500\nypos = 500\nspread "
                                "= { xpos = 400, ypos = 400 }",
                                R"((set! xvel (random -1e5 1e5)) (set! yvel (random -1e5 1e5))
               (when (touching walls)
                 (set! xpos (vec-x hit-pos)) (set! ypos (vec-y hit-pos)) (set! xvel 0) (set! yvel 0)
                 (wait 0)
                 (when (touching walls) (set! frame 1))))") +
                              "[[map]]\nname = 'walls'\ntile = [1000, 1000]\nposition = [-1000, "
                              "-1000]\ntiles = \"###\\n#.#\\n###\"",
                          2);
  const std::vector<SpriteState> sprites = world.sprites(0);
  EXPECT_GT(std::ranges::count(sprites, 0, &SpriteState::xvel), 3000);
  EXPECT_EQ(std::ranges::count(sprites, 1, &SpriteState::frame), 0);
}

struct Box {
  int x, y, width, height, dx, dy;
};

/// The part of the step at which `mover` first overlaps `wall`.
std::optional<double> first_contact(const Box& mover, const Box& wall) {
  double enter = 0, leave = 1;
  for (const auto& [low, high, move] :
       {std::array{wall.x - mover.x - mover.width, wall.x + wall.width - mover.x, mover.dx},
        {wall.y - mover.y - mover.height, wall.y + wall.height - mover.y, mover.dy}}) {
    if (move == 0 && (low >= 0 || high <= 0)) return std::nullopt;
    if (move == 0) continue;
    enter = std::max(enter, (move > 0 ? low : high) / static_cast<double>(move));
    leave = std::min(leave, (move > 0 ? high : low) / static_cast<double>(move));
  }
  return enter < leave ? std::optional(enter) : std::nullopt;
}

TEST_P(Motion, CollisionsAgreeWithBruteForce) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    Dice dice(seed);
    const int field = 40 << seed % 6;
    std::vector<Box> boxes;
    std::string rows;
    for (int n = 0; n < 150; ++n) {
      const auto side = [&] { return dice.between(1, dice.one_in(40) ? field : 6); };
      const auto move = [&] {
        return dice.one_in(3) ? 0 : dice.between(-field, field) / (dice.one_in(5) ? 1 : 16);
      };
      const Box box{dice.between(-field, field), dice.between(-field, field), side(), side(), move(), move()};
      boxes.push_back(box);
      rows += fmt::format("{{ xpos = {}, ypos = {}, box = [{}, {}], xvel = {}, yvel = {}, frame = {} }},\n",
                          box.x, box.y, box.width, box.height, box.dx, box.dy, n);
    }
    const World world =
        run("rate = 1\n" + crowd("rows = [" + rows + "]",
                                 "(when (touching all) (emit hit (+v hit-pos (vec 0 0 frame))))"),
            1);
    std::map<std::size_t, Vector> found;
    for (const Event& event : world.events()) found[event.payload.vector()[2]] = event.payload.vector();
    for (std::size_t n = 0; n < boxes.size(); ++n) {
      double first = 2;
      for (const Box& wall : boxes)
        first = &wall == &boxes[n] ? first : std::min(first, first_contact(boxes[n], wall).value_or(2));
      ASSERT_EQ(found.contains(n), first < 2) << "seed " << seed << ", box " << n;
      if (first == 2) continue;
      const auto overlaps = [](Box box, const Box& wall) {
        box.dx = box.dy = 0;
        return first_contact(box, wall).has_value();
      };
      const auto starts_in = [&](const Box& wall) { return &wall != &boxes[n] && overlaps(boxes[n], wall); };
      if (std::ranges::any_of(boxes, starts_in)) {
        Box out = boxes[n];
        out.x = std::lround(found[n][0]);
        out.y = std::lround(found[n][1]);
        EXPECT_TRUE(std::ranges::any_of(
            boxes, [&](const Box& wall) { return starts_in(wall) && !overlaps(out, wall); }));
        continue;
      }
      EXPECT_NEAR(found[n][0], boxes[n].x + first * boxes[n].dx, 2e-3);
      EXPECT_NEAR(found[n][1], boxes[n].y + first * boxes[n].dy, 2e-3);
    }
  }
}

/// Each sprite keeps its last hit in its colour, so the hash covers it.
void expect_each_backend_to_hit_alike(const std::string& rows, const std::function<void(World&, int)>& act) {
  const Scene scene = Scene::parse("rate = 4\n" + crowd("rows = [" + rows + "]", "") + R"x([[sprite]]
name = "feeler"
motion = """(while true (set! frame (count all)) (when (touching all)
              (set! red (vec-x hit-pos)) (set! green (vec-y hit-pos)) (set! blue (dot hit-normal (vec 1 2)))))"""
box = [3, 2]
)x");
  World reference(scene, {.backend = BackendKind::interpreter}), world(scene);
  for (int round = 0; round < 12; ++round) {
    act(reference, round);
    act(world, round);
    ASSERT_EQ(world.hash(), reference.hash()) << "round " << round;
  }
  EXPECT_NE(world.hash(), World(scene).hash());
}

TEST(Collisions, InHeapsAndFarClustersAreThoseOfTheInterpreter) {
  for (std::uint32_t seed = 0; seed < 8; ++seed) {
    Dice dice(seed);
    std::string rows;
    for (int n = 0; n < 400; ++n) {
      rows += fmt::format("{{ xpos = {}, ypos = {}, box = [{}, 2] }},",
                          n % 2 * 100'000 + dice.between(-2, seed < 7 ? 2 : 99),
                          dice.between(-static_cast<int>(seed), 2), dice.between(1, 2));
    }
    expect_each_backend_to_hit_alike(rows, [&](World& world, int round) {
      Dice same(seed + round);
      std::vector<SpawnValues> values{{"xpos"}, {"ypos"}, {"xvel"}, {"yvel"}};
      for (SpawnValues& value : values) {
        for (int n = 0; n < 30; ++n)
          value.values.push_back(same.between(-2, 2) * (value.property[1] == 'v' ? 8 : 3));
      }
      world.spawn(world.sprite("feeler"), 0, 30, values);
      world.step();
    });
  }
}

TEST(Collisions, FollowSpritesThatChangeOneAtATime) {
  expect_each_backend_to_hit_alike(repeated("{ box = [1, 1], xpos = 9 },", 100), [](World& world, int round) {
    Dice dice(round);
    for (int n = 0; n < 8; ++n) world.join(world.clone(world.sprite("feeler")), 0);
    std::vector<SpriteId> sprites = world.members(0);
    std::ranges::sort(sprites);
    for (const SpriteId sprite : sprites) {
      world.move(sprite, dice.between(0, 30), dice.between(0, 9));
      world.set(sprite, SpriteProperty::xvel, dice.between(-20, 20));
      world.run_single(sprite);
      if (dice.one_in(12)) dice.one_in(2) ? world.destroy(sprite) : world.leave(sprite, 0);
    }
  });
}

}  // namespace
}  // namespace sparkjit::test
