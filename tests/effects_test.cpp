#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numbers>

#include "support.hpp"

// Playing effects. Expected places are worked out by hand, at 10 steps a second.
namespace sparkjit::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::UnorderedElementsAre;

constexpr float quarter_turn = std::numbers::pi / 2;

/// An emitter at (1, 0) that makes a spark in each step. Sparks go right at 1 a step, and are seen for three.
const std::string jet = R"x(list = [{ name = "emitters" }, { name = "sparks" }]
params = { speed = 10 }
[[sprite]]
name = "spark"
motion = "(wait 0.3) (destroy)"
[[sprite]]
name = "nozzle"
lists = ["emitters"]
xpos = 1
motion = "(while true (spawn spark :into sparks :xpos xpos :ypos ypos :xvel (param speed)))"
)x";

auto at(double x, double y) { return Pair(DoubleNear(x, 1e-3), DoubleNear(y, 1e-3)); }

std::vector<std::pair<double, double>> places(const World& world, const std::string& list) {
  std::vector<std::pair<double, double>> found;
  for (const SpriteState& sprite : world.sprites(world.list(list)))
    found.emplace_back(sprite.xpos, sprite.ypos);
  return found;
}

std::vector<double> column(const World& world, const std::string& list, const std::string& property) {
  std::vector<double> values(world.count(world.list(list)));
  world.read(world.list(list), property, values);
  return values;
}

/// One sprite in a list, with a program.
std::string lone(const std::string& program, const std::string& keys = "") {
  return fmt::format(
      "list = [{{ name = 'all' }}]\n[[sprite]]\nname = 'it'\nlists = ['all']\nmotion = '''{}'''\n{}\n",
      program, keys);
}

class Effects : public OnEachBackend {
 protected:
  /// A world of `scene`, which can play `effect` as "fx".
  World stage(const std::string& effect, const std::string& scene = "", const std::string& keys = "") {
    scratch.write("fx.toml", effect);
    const std::string text =
        fmt::format("rate = 10\neffect = [{{ name = 'fx', file = 'fx.toml'{} }}]\n{}", keys, scene);
    WorldOptions options = GetParam();
    options.trails = Trails::all;
    return World(Scene::load(scratch.write("scene.toml", text)), options);
  }
  static InstanceId play(World& world, const PlayOptions& options = {}) {
    return world.play(world.effect("fx"), options);
  }

  Scratch scratch;
};
INSTANTIATE_TEST_SUITE_P(, Effects, testing::ValuesIn(each_backend()), mode_name);

TEST_P(Effects, AreShownInTheWorldsCoordinates) {
  World world = stage("anchor = [1, 0]\n" + jet);
  play(world, {.at = {100, 50}, .angle = quarter_turn, .scale = 2, .tint = {1, 0.5F, 0, 1}});
  EXPECT_THAT(drawn_sprites(world, "fx.emitters"), IsEmpty());
  step(world, 2);
  EXPECT_THAT(places(world, "fx.emitters"), ElementsAre(at(100, 50)));
  EXPECT_THAT(places(world, "FX.sparks"), ElementsAre(at(100, 54), at(100, 52)));
  EXPECT_THAT(column(world, "fx.sparks", "yvel"), Each(DoubleNear(20, 1e-4)));
  EXPECT_THAT(column(world, "fx.sparks", "angle"), Each(quarter_turn));
  EXPECT_THAT(column(world, "fx.sparks", "scale"), Each(2));
  EXPECT_THAT(column(world, "fx.sparks", "green"), Each(0.5));
}

TEST_P(Effects, KeepTheirOwnParametersCountsAndClocks) {
  World world = stage(jet +
                          "[[motion]]\nsource = '(while true (emit seen (vec (count sparks) time (bb last))) "
                          "(bb-set! last (param speed)))'",
                      "list = [{ name = 'sparks' }]");
  const InstanceId first = play(world, {.parameters = {{"speed", 5}}});
  step(world, 2);
  const InstanceId second = play(world, {.at = {7, 8}});
  world.step();
  EXPECT_THAT(world.events(), ElementsAre(Event{"seen", Vector{2, 0.2F, 5}, 0, 0, first},
                                          Event{"seen", Vector{0, 0, 0}, 7, 8, second}));
  EXPECT_EQ(world.count(world.list("sparks")), 0U);
  EXPECT_EQ(world.count(first), 4U);
}

TEST_P(Effects, LeaveTheirSparksAndTrailsBehindWhenTheyMove) {
  World world = stage(jet);
  const InstanceId id = play(world);
  world.step();
  world.move(id, {.at = {{10, 20}}, .angle = quarter_turn});
  EXPECT_THAT(places(world, "fx.emitters"), ElementsAre(at(1, 0)));
  world.step();
  EXPECT_THAT(places(world, "fx.emitters"), ElementsAre(at(10, 21)));
  EXPECT_THAT(places(world, "fx.sparks"), ElementsAre(at(3, 0), at(10, 22)));
  EXPECT_THAT(column(world, "fx.sparks", "angle"), ElementsAre(DoubleNear(0, 1e-6), quarter_turn));
  world.visit(world.list("fx.emitters"), [](const BlockView& block) {
    EXPECT_THAT(std::pair(block.past[0][0], block.past[1][0]), at(1, 0));
  });
}

TEST_P(Effects, TakeLocalListsAlong) {
  World world = stage(replaced(jet, R"("sparks" })", R"("sparks", space = "local" })"));
  const InstanceId id = play(world);
  world.step();
  world.move(id, {.at = {{10, 20}}});
  world.step();
  EXPECT_THAT(places(world, "fx.sparks"), ElementsAre(at(13, 20), at(12, 20)));
}

TEST_P(Effects, InAssemblyKeepTheirPlacesThroughManySmallMoves) {
  World world = stage(
      "list = [{ name = 'all' }]\nsprite = [{ name = 'dot', program = 'add frame 0' }, { lists = ['all'], "
      "program = \"ce-gt 0\\nclone dot\\nl-add all\" }]");
  const InstanceId id = play(world);
  for (int n = 1; n <= 100; ++n) {
    world.step();
    world.move(id, {.at = {{0.3F * static_cast<float>(n), 0}}});
  }
  world.step();
  EXPECT_THAT(places(world, "fx.all"), UnorderedElementsAre(at(30, 0), Pair(DoubleNear(0, 0.5), 0)));
}

TEST_P(Effects, KeepTheWorldsDownAndItsFlows) {
  World world = stage("flow = [{ name = 'lift', direction = 'up', strength = 3 }]\n" +
                          lone("(emit wind (flow-at)) (force center down 10)"),
                      "flow = [{ name = 'wind', direction = 'right', strength = 8 }]");
  play(world, {.angle = quarter_turn, .scale = 2});
  world.step();
  // All that is the effect's own is twice as large.
  EXPECT_THAT(column(world, "fx.all", "yvel"), ElementsAre(DoubleNear(2, 1e-4)));
  EXPECT_THAT(column(world, "fx.all", "xvel"), ElementsAre(DoubleNear(0, 1e-4)));
  EXPECT_THAT(world.events().at(0).payload.vector(),
              ElementsAre(testing::FloatNear(-3, 1e-4), testing::FloatNear(-4, 1e-4), 0));
}

TEST_P(Effects, SeeCountAndHitWhatIsOuter) {
  const std::string effect = "outer = ['hero', 'crowd', 'ground']\n" +
                             lone(
                                 "(emit sees (vec (of hero xpos) (of hero ypos) (count crowd))) (wait-until "
                                 "(touching ground)) (emit lands hit-normal)",
                                 "xvel = 10\nbox = [1, 1]");
  World world =
      stage(effect,
            "list = [{ name = 'crowd' }]\nmap = [{ name = 'ground', tile = 10, position = [95, 55], tiles = "
            "'#' }]\n"
            "sprite = [{ name = 'hero', xpos = 100, ypos = 56 }, { lists = ['crowd'], count = 3 }]");
  play(world, {.at = {100, 50}, .angle = quarter_turn, .scale = 2});
  step(world, 4);
  const std::vector<Event> events = world.take_events();
  ASSERT_EQ(events.size(), 2U);
  EXPECT_THAT(events[0].payload.vector(),
              ElementsAre(testing::FloatNear(3, 1e-4), testing::FloatNear(0, 1e-4), 3));
  EXPECT_THAT(events[1].payload.vector(),
              ElementsAre(testing::FloatNear(-1, 1e-4), testing::FloatNear(0, 1e-4), 0));

  World alone = run(effect, 30);
  EXPECT_THAT(alone.take_events(), ElementsAre(Event{"sees", Vector{0, 0, 0}}));
  EXPECT_THAT(alone.errors(), IsEmpty());
}

TEST_P(Effects, FollowTheSpriteThatTheyAreAttachedToWithNoLag) {
  for (const bool is_named : {true, false}) {
    World world = stage(
        jet, replaced(lone("(play fx :attach self) (wait 0.3) (destroy)", "xvel = 100\nangle = 1.5707964"),
                      "name = 'it'", is_named ? "name = 'it'" : ""));
    step(world, 3);
    EXPECT_THAT(places(world, "all"), ElementsAre(at(30, 0)));
    EXPECT_THAT(places(world, "fx.emitters"), ElementsAre(at(30, 1)));
    EXPECT_THAT(places(world, "fx.sparks"), ElementsAre(at(20, 3), at(30, 2)));
    world.step();
    EXPECT_EQ(world.state(InstanceId{1}), InstanceState::stopping);
    step(world, 2);
    EXPECT_EQ(world.state(InstanceId{1}), InstanceState::finished);
  }
}

TEST_P(Effects, StopPauseAndFinishOnce) {
  World world = stage(jet);
  const InstanceId stopped = play(world), paused = play(world, {.at = {0, 9}}), killed = play(world);
  step(world, 2);
  world.stop(stopped);
  world.pause(paused);
  world.kill(killed);
  EXPECT_THAT(places(world, "fx.emitters"), ElementsAre(at(1, 9)));
  world.step();
  EXPECT_THAT(places(world, "fx.sparks"), UnorderedElementsAre(at(4, 0), at(3, 0), at(3, 9), at(2, 9)));
  step(world, 20);
  EXPECT_THAT(world.take_events(), ElementsAre(Event{"effect:finished", "fx", 0, 0, killed},
                                               Event{"effect:finished", "fx", 0, 0, stopped}));
  world.resume(paused);
  world.step();
  EXPECT_THAT(places(world, "fx.sparks"), ElementsAre(at(4, 9), at(3, 9), at(2, 9)));
  world.kill(paused);
  EXPECT_EQ(world.statistics().live, 0U);
}

TEST_P(Effects, FinishWhenOnlyHiddenSpritesWithEndedProgramsAreLeft) {
  World hidden = stage(lone("(wait 0.2)", "size = 0")), shown = stage(lone("(wait 0.2)"));
  for (World* world : {&hidden, &shown}) {
    play(*world);
    step(*world, 2);
    EXPECT_EQ(world->statistics().instances, 1U);
    world->step();
  }
  EXPECT_EQ(hidden.statistics().live, 0U);
  EXPECT_EQ(shown.statistics().instances, 1U);
}

TEST_P(Effects, PastMaxInstancesLoseTheOldest) {
  World world = stage(jet, "", ", max_instances = 2");
  for (int n = 0; n < 1000; ++n) play(world, {.at = {0, static_cast<float>(n)}});
  EXPECT_THAT(places(world, "fx.emitters"), ElementsAre(at(1, 998), at(1, 999)));
}

TEST_P(Effects, ArePrewarmedWithoutTouchingOthersOrTellingTheHost) {
  const std::string effect = "prewarm = 1\n" + lone("(emit born) (while true (set! xpos (+ xpos 1)))");
  World world = stage(effect);
  play(world);
  step(world, 3);
  play(world, {.at = {0, 1}});
  EXPECT_THAT(places(world, "fx.all"), ElementsAre(at(13, 0), at(10, 1)));
  EXPECT_THAT(world.take_events(), IsEmpty());
  World alone = run("rate = 10\n" + effect, 3);
  EXPECT_THAT(places(alone, "all"), ElementsAre(at(13, 0)));
  EXPECT_EQ(alone.statistics().steps, 3U);
}

TEST_P(Effects, PushWhatIsOuterButNotWhileTheyPrewarm) {
  World world = stage("prewarm = 5\nouter = ['ship']\n" + lone("(force center forward 60 :on ship)"),
                      "sprite = [{ name = 'ship' }]");
  play(world, {.angle = quarter_turn, .scale = 2});
  world.step();
  // The ship's forward is along x, and the effect's forces are twice as large.
  EXPECT_THAT(std::pair(named(world, "ship").xvel, named(world, "ship").yvel), at(12, 0));
}

TEST_P(Effects, CommandOnlyTheirOwnPrograms) {
  World world =
      stage("params = { v = 0 }\n" +
                lone(R"x((cmd "motion.set" :param v :value 60) (cmd "motion.deliver" :event go :payload 2)
(cmd "motion.run" :source "(wait 9)") (wait-event go) (emit heard (+ event (param v))))x"),
            "params = { v = 1 }");
  const InstanceId id = play(world);
  step(world, 2);
  EXPECT_THAT(world.events(), ElementsAre(Event{"heard", 62, 0, 0, id}));
  EXPECT_EQ(world.evaluate("(param v)"), Value(1));
  EXPECT_THAT(world.scripts(), IsEmpty());
  EXPECT_THAT(run_errors(world), HasSubstr("an instance has only motion.set"));
}

TEST_P(Effects, HaveTheirOwnMaxInstances) {
  scratch.write("jet.toml", jet);
  World world = stage(
      "effect = [{ name = 'jet', file = 'jet.toml', max_instances = 1 }]\n[[motion]]\nsource = '(seq (play "
      "jet) (wait 0) (play jet :at (vec 5 0)))'");
  for (const float y : {1.0F, 2.0F}) play(world, {.at = {0, y}});
  step(world, 2);
  EXPECT_THAT(places(world, "fx.jet.emitters"), ElementsAre(at(6, 1), at(6, 2)));
}

TEST_P(Effects, PlayEffectsInTheirOwnFramesAndTakeThemAlong) {
  scratch.write("jet.toml", jet);
  World world = stage(
      "effect = [{ name = 'jet', file = 'jet.toml' }]\n[[motion]]\nsource = '(play jet :at (vec 5 0) :scale "
      "3 :speed 0 :tint red)'");
  const InstanceId id =
      play(world, {.at = {100, 0}, .angle = quarter_turn, .scale = 2, .tint = {0.5F, 1, 1, 1}});
  step(world, 2);
  EXPECT_THAT(places(world, "fx.jet.sparks"), ElementsAre(at(100, 16)));
  EXPECT_THAT(column(world, "fx.jet.sparks", "red"), ElementsAre(0.5));
  EXPECT_THAT(column(world, "fx.jet.sparks", "blue"), ElementsAre(0));
  EXPECT_EQ(world.state(id), InstanceState::playing);
  world.kill(id);
  EXPECT_EQ(world.statistics().live, 0U);
}

TEST_P(Effects, AreDrawnAboveTheListThatTheyName) {
  World world = stage(jet, "list = [{ name = 'back' }, { name = 'front' }]", ", above = 'back'");
  world.add_list("unseen");
  world.load_effect(scratch.path("fx.toml"), {.name = "top"});
  std::vector<std::string> order;
  for (const std::uint32_t list : world.stage().draw_order) order.push_back(world.list_name(list));
  EXPECT_THAT(order, ElementsAre("back", "fx.emitters", "fx.sparks", "front", "top.emitters", "top.sparks"));
}

TEST_P(Effects, AreLoadedIntoARunningWorldAndSavedWithIt) {
  World world = stage(jet, lone("(while true (set! xvel (random)))"));
  play(world, {.attach = world.sprite("it")});
  step(world, 2);
  const std::uint64_t before = world.hash_with_keys();
  const std::size_t added = world.add_list("added");
  const EffectId late = world.load_effect(scratch.write("late.toml", jet));
  EXPECT_EQ(world.hash_with_keys(), before);
  const InstanceId id = world.play(late, {.name = "mine"});
  world.step();

  World restored = World::restore(world.scene(), world.save(), GetParam());
  for (World* each : {&world, &restored}) {
    each->move(id, {.at = {{5, 5}}});
    each->play(late);
    step(*each, 3);
  }
  EXPECT_EQ(restored.hash_with_keys(), world.hash_with_keys());
  EXPECT_EQ(restored.list("added"), added);
  EXPECT_EQ(restored.statistics().kernels, world.statistics().kernels);
  EXPECT_EQ(restored.command(R"({"command": "instance.state", "name": "mine"})"),
            R"({"live":4,"state":"playing"})");
  scratch.write("late.toml", replaced(jet, "0.3", "0.4"));
  EXPECT_THAT(refusal([&] { World::restore(world.scene(), world.save()); }),
              HasSubstr("differ in their programs (in the effect 'late')"));
}

TEST_P(Effects, RefuseBadCallsAndChangeNothing) {
  World world = stage(jet, "max_sprites = 5");
  const InstanceId stale = play(world);
  world.kill(stale);
  const InstanceId live = play(world);
  play(world);
  const std::string before = world.save();
  const std::vector<std::pair<std::function<void()>, std::string>> calls{
      {[&] { world.stop(stale); }, "the instance 1 has finished"},
      {[&] { world.state(InstanceId{99}); }, "is not of this world"},
      {[&] { world.effect("fz"); }, "unknown effect 'fz'; did you mean 'fx'?"},
      {[&] { world.play(EffectId{7}); }, "has no effect 7"},
      {[&] { play(world, {.scale = 0}); }, "its scale from"},
      {[&] { play(world, {.parameters = {{"sped", 1}}}); }, "did you mean 'speed'?"},
      {[&] { play(world, {.tint = {255, 128, 0, 1}}); }, "a factor from 0 to 4"},
      {[&] { world.add_list("FX.more"); }, "would pass for a list of the effect"},
      {[&] { world.load_effect(scratch.path("fx.toml"), {.name = "a.b"}); }, "has a dot"},
      {[&] { play(world); }, "would pass max_sprites, which is 5"},
      {[&] { world.move(live, {.at = {{NAN, 0}}, .tint = Color{0, 0, 0, 0}}); }, "must be finite"},
      {[&] { world.run_list(world.list("fx.sparks")); }, "is an effect's"},
      {[&] { world.load_effect(scratch.path("fx.toml")); }, "already has an effect named 'fx'"},
      {[&] { world.load_effect(scratch.path("none.toml")); }, "none.toml"},
      {[&] { world.load_effect(scratch.write("needy.toml", "outer = ['ground']")); },
       "has no map, list or sprite of that name"},
      {[&] { world.command(R"({"command": "play", "effect": "fx", "at": 3})"); },
       R"(play: "at" must be [x, y])"}};
  for (const auto& [call, reason] : calls) EXPECT_THAT(refusal(call), HasSubstr(reason));
  EXPECT_EQ(world.save(), before);
}

TEST(EffectFiles, ThatAreMissingCircularOrWrongAreNamed) {
  const Scratch scratch;
  const auto errors = [&](const std::string& effect, const std::string& scene = "") {
    scratch.write("a.toml", effect);
    return refusal([&] {
      Scene::load(scratch.write("scene.toml", scene + "\n[[effect]]\nname = 'a'\nfile = 'a.toml'"));
    });
  };
  EXPECT_THAT(errors("effect = [{ name = 'b', file = 'b.toml' }]"),
              testing::ContainsRegex("a.toml:1:32: .*b.toml"));
  scratch.write("b.toml", "effect = [{ name = 'a', file = './a.toml' }]");
  EXPECT_THAT(errors("effect = [{ name = 'b', file = 'b.toml' }]"),
              HasSubstr("b.toml:1:32: an effect cannot play itself: a.toml plays b.toml plays a.toml"));
  EXPECT_THAT(errors("outer = ['hero']"), HasSubstr("scene.toml:4:8: this effect has 'hero' in its 'outer'"));
  EXPECT_THAT(errors("outer = ['hero']\n" + lone("(count hero)"), "sprite = [{ name = 'hero' }]"),
              HasSubstr("has no list of that name"));
  EXPECT_THAT(errors("outer = ['all']\n" + lone("")), HasSubstr("'all' is this file's own"));
  EXPECT_THAT(errors("rate = 30\nsprite = [{ program = 'add xpos 1' }]"),
              HasSubstr("a.toml:1:8: an effect runs at its world's rate, which is 60"));
  EXPECT_EQ(errors("rate = 30\n" + lone("(wait 1)")), "");
  EXPECT_THAT(errors("", lone("(play b)")), HasSubstr("no [[effect]] is named 'b'"));
}

TEST(EffectFiles, AreDumpedAndCommandedByTheCommand) {
  const Scratch scratch;
  scratch.write("jet.toml", jet);
  const Outcome outcome = run_command(
      {"run", scratch.write("scene.toml", "rate = 10\neffect = [{ name = 'boom', file = 'jet.toml' }]"),
       "--steps", "1", "--dump", "last", "--commands", "-"},
      R"({"command": "play", "effect": "boom", "at": [5, 6], "angle": 180, "params": {"speed": 20}})");
  std::istringstream lines(outcome.out);
  nlohmann::json result, state;
  lines >> result >> state;
  EXPECT_EQ(result["result"]["id"], 1);
  const nlohmann::json& spark = state["lists"]["boom.sparks"].at(0);
  EXPECT_THAT((std::pair<double, double>(spark[0], spark[1])), at(2, 6));
}

}  // namespace
}  // namespace sparkjit::test
