#include <fmt/format.h>

#include <cmath>
#include <set>
#include <sstream>
#include <thread>

#include "support.hpp"

// Scripts, the bridge and commands, as a game uses them.
namespace sparkjit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using Type = ValueType;

const std::string harbour = R"(rate = 10
params = { wind = 1 }
list = [{ name = "all" }]
[[sprite]]
name = "boat"
lists = ["all"]
points = { Oar_L = [0, -1] }
motion = ""
)";

std::string with_crew(int count, const std::string& motion) {
  return fmt::format("{}[[sprite]]\nlists = ['all']\ncount = {}\nspread = {{ xpos = 9 }}\nmotion = '{}'",
                     harbour, count, motion);
}

SPARKJIT_ON_EACH_BACKEND(Scripts);

TEST_P(Scripts, AreSetTriggeredPausedAndHeard) {
  World world = run(harbour, 0);
  Script script = world.run("(wait-until (trigger go)) (emit gust (* (param wind) (param size))) (wait 0.2)",
                            {.parameters = {{"Size", 3}}, .name = "gusts"});
  Script other = world.run("(wait-until (trigger go)) (emit gust 0)");
  std::vector<Value> heard;
  script.on("GUST", [&](const Event& event) { heard.push_back(event.payload); });
  script.on_end([&](ScriptState state) { heard.emplace_back(state == ScriptState::done); });
  step(world, 2);
  script.set("wind", 5);
  script.trigger("Go");
  world.step();
  EXPECT_THAT(heard, ElementsAre(Value(15)));
  EXPECT_EQ(world.evaluate("(param wind)"), Value(1));
  script.pause();
  other.trigger("go");
  step(world, 5);
  EXPECT_EQ(script.state(), ScriptState::paused);
  script.resume();
  world.step();
  EXPECT_EQ(script.state(), ScriptState::running);
  world.step();
  EXPECT_THAT(world.events(), ElementsAre(Event{"motion:done", "gusts"}));
  EXPECT_THAT(heard, ElementsAre(Value(15), Value(true)));
  EXPECT_THAT(world.scripts(), IsEmpty());
}

TEST_P(Scripts, StopFailAndOutliveTheirWorld) {
  std::optional<World> world = run(harbour, 0);
  Script stopped = world->run("(wait 9)"), idle = world->run("(wait 9)");
  const Script failed = world->run("(wait 0)\n (emit v speed)"),
               orphan = world->run("(wait 9)", {.target = "boat"});
  stopped.stop();
  EXPECT_THAT(world->take_events(), ElementsAre(Event{"motion:stop", stopped.id()}));
  stopped.resume();
  world->destroy(world->sprite("boat"));
  step(*world, 2);
  EXPECT_EQ(stopped.state(), ScriptState::stopped);
  EXPECT_EQ(orphan.state(), ScriptState::stopped);
  ASSERT_EQ(failed.state(), ScriptState::failed);
  EXPECT_THAT(failed.error()->to_string(), HasSubstr(":2:10: no target body"));
  world.reset();
  idle.trigger("go");
  EXPECT_EQ(idle.state(), ScriptState::stopped);
}

TEST_P(Scripts, CallADefinitionWithValues) {
  World world = run(harbour, 0);
  world.load_module("rower",
                    "(defmotion stroke (side way :power 10 :loud false) (for 0.2 (force side way power))"
                    " (when loud (emit splash)))");
  world.call("stroke", {"oar-left", Vector{0, 2, 0}}, {{"power", 30}, {"loud", true}}, {.target = "boat"});
  step(world, 3);
  EXPECT_EQ(named(world, "boat").yvel, 6);
  EXPECT_THAT(event_names(world), ElementsAre("splash", "motion:done"));
  EXPECT_THAT(refusal([&] { world.call("strok"); }), HasSubstr("did you mean 'stroke'?"));
  EXPECT_THAT(refusal([&] { world.call("stroke"); }), HasSubstr("takes 2 arguments"));
  EXPECT_THAT(refusal([&] { world.run("1", {.target = "baot"}); }), HasSubstr("did you mean 'boat'?"));
}

TEST_P(Scripts, GetDeliveredEventsInOrderAndShareTheBlackboard) {
  World world = run(harbour, 0);
  world.run("(let ((n 0)) (on ping (set! n (+ (* 10 n) event)) (bb-set! heard n)) (wait 9))");
  world.step();
  for (const int digit : {3, 1, 2}) world.deliver("ping", digit);
  step(world, 2);
  EXPECT_EQ(world.blackboard("heard"), Value(312));
  EXPECT_EQ(world.blackboard("nothing"), Value());
}

TEST_P(Scripts, AModuleIsReplacedWholeOrNotAtAll) {
  World world = run(harbour, 0);
  const Script first = world.load_module("a", "(defn f () 1) (wait 9)").at(0);
  world.load_module("b", "(defn g () (f))");
  EXPECT_THAT(refusal([&] { world.load_module("a", "(defn f () 2)\n(wiat 9)"); }),
              StartsWith("a:2:2: unknown"));
  EXPECT_THAT(refusal([&] { world.load_module("c", "(defn f () 3)"); }), HasSubstr("'f'"));
  EXPECT_THAT(refusal([&] { world.remove_module("a"); }), StartsWith("b:1:13: unknown word 'f'"));
  EXPECT_EQ(first.state(), ScriptState::running);
  EXPECT_EQ(world.evaluate("(g)"), Value(1));
  world.load_module("a", R"([["defn", "f", [], 2]])");
  EXPECT_EQ(first.state(), ScriptState::stopped);
  EXPECT_EQ(world.evaluate("(g)"), Value(2));
  world.remove_module("b");
  EXPECT_THAT(world.modules(), ElementsAre("a"));
}

TEST_P(Scripts, ListenersMayChangeTheWorldAndMayThrow) {
  World world = run(harbour, 0);
  Script script = world.run("(emit boom) (wait 9)");
  script.on("boom", [](const Event&) { throw std::runtime_error("no speaker"); });
  script.on("boom", [&](const Event&) {
    world.spawn(world.sprite("boat"), 0, 4);
    script.stop();
  });
  world.step();
  EXPECT_EQ(world.count(0), 5U);
  EXPECT_EQ(script.state(), ScriptState::stopped);
  EXPECT_THAT(run_errors(world), HasSubstr("no speaker"));
}

class BridgeWords : public OnEachBackend {
 protected:
  World start(const std::string& scene = harbour) {
    return World(Scene::parse(scene, "scene.toml", bridge), GetParam());
  }

  /// A hold and a lasting call that write what happens to them in `log`. A walk takes that many polls.
  void define_activities() {
    bridge.define_hold({"vibrate", {Type::number}}, [this](const HostCall&) {
      log += "start ";
      return Activity{
          .step =
              [this](const HostCall& call) { log += fmt::format("{} ", call[0].number() * call.weight()); },
          .stop = [this] { log += "stop "; }};
    });
    bridge.define_lasting({"walk", {Type::number}, Type::name}, [this](const HostCall& call) {
      return Activity{.poll =
                          [left = call[0].number()]() mutable {
                            return --left > 0 ? std::nullopt : std::optional<Value>("home");
                          },
                      .stop = [this] { log += "halt "; }};
    });
  }

  Bridge bridge;
  std::string log;
};
INSTANTIATE_TEST_SUITE_P(, BridgeWords, testing::ValuesIn(each_backend()), mode_name);

TEST_P(BridgeWords, PassEveryTypeAndAreCheckedAtLoadAndAtTheCall) {
  bridge.define({"last", {Type::any}, Type::any, 1, Type::any},
                [](const HostCall& call) { return call[call.size() - 1]; });
  bridge.define({"Pressed", {Type::name, Type::number}, Type::boolean, 1},
                [](const HostCall& call) { return call[0].name() == "jump"; });
  bridge.define({"liar", {}, Type::number}, [](const HostCall&) { return "text"; });
  World world = start();
  EXPECT_EQ(world.evaluate("(last 1 2 (vec 1 2 3))"), Value(Vector{1, 2, 3}));
  EXPECT_EQ(world.evaluate("(last true)"), Value(true));
  EXPECT_EQ(world.evaluate("(if (pressed jump) (+ 1 (last 2)) 0)"), Value(3));
  for (const auto& [source, message] : {std::pair{"(pressed)", "takes 1 to 2 arguments"},
                                        {"(pressed jump left)", ":1:15: "},
                                        {"(presed jump)", "did you mean 'Pressed'?"},
                                        {"(+ 1 (pressed jump))", "number"}})
    EXPECT_THAT(refusal([&world, text = source] { world.run(text); }), HasSubstr(message));
  EXPECT_THAT(refusal([&] { world.evaluate("(pressed (param wind))"); }), HasSubstr("name"));
  EXPECT_THAT(refusal([&] { world.evaluate("(liar)"); }), HasSubstr("number"));
}

TEST_P(BridgeWords, NeedNoBracketsWithoutArguments) {
  bridge.define({"stamina", {}, Type::number}, [](const HostCall&) { return 7; });
  EXPECT_EQ(start().evaluate("(+ stamina (stamina))"), Value(14));
}

TEST_P(BridgeWords, ComeInBatchesOnTheSteppingThread) {
  std::set<std::thread::id> threads;
  std::size_t calls = 0, widest = 0;
  bridge.define_batched({"ground", {Type::number}, Type::number}, [&](HostBatch& batch) {
    threads.insert(std::this_thread::get_id());
    calls += batch.size();
    widest = std::max(widest, batch.size());
    for (std::size_t n = 0; n < batch.size(); ++n)
      batch.set_result(n, batch.numbers(0)[n] + batch.position(n)[0]);
  });
  World world = start(with_crew(40000, "(when (> xpos 0) (set! ypos (ground xpos)))"));
  world.step();
  std::size_t askers = 0, wrong = 0;
  for (const SpriteState& sprite : world.sprites(0)) {
    askers += sprite.xpos > 0 ? 1 : 0;
    wrong += sprite.ypos != std::max(0.0, 2 * sprite.xpos) ? 1 : 0;
  }
  EXPECT_EQ(wrong, 0U);
  EXPECT_EQ(calls, askers);
  EXPECT_THAT(threads, ElementsAre(std::this_thread::get_id()));
  EXPECT_EQ(widest > 1, GetParam().backend != BackendKind::interpreter);
}

TEST_P(BridgeWords, RunLambdas) {
  bridge.define({"sum", {Type::function, Type::number}, Type::number}, [](const HostCall& call) {
    float sum = 0;
    for (int n = 1; n <= static_cast<int>(call[1].number()); ++n) sum += call.apply(0, {n}).number();
    return sum;
  });
  World world = start(with_crew(50, "(let ((k (floor xpos))) (set! ypos (sum (lambda (n) (* n k)) 3)))"));
  world.step();
  for (const SpriteState& sprite : world.sprites(0)) EXPECT_EQ(sprite.ypos, 6 * std::floor(sprite.xpos));
  EXPECT_EQ(world.evaluate("(defn square (n) (* n n)) (sum square 3)"), Value(14));
  EXPECT_THAT(refusal([&] { world.run("(sum (lambda (n) (wait n)) 3)"); }), HasSubstr("nothing may wait"));
  EXPECT_THAT(refusal([&] { world.evaluate("(sum (lambda (n) (loop n) 1) 3)"); }), HasSubstr("loop"));
}

TEST_P(BridgeWords, LambdasSeeOtherSprites) {
  bridge.define({"once", {Type::function}, Type::number},
                [](const HostCall& call) { return call.apply(0, {1}); });
  World world = start("[[sprite]]\nname = 'post'\nxpos = 40");
  EXPECT_EQ(world.evaluate("(once (lambda (n) (if (alive post) (+ n (of post xpos)) -1)))"), Value(41));
  EXPECT_THAT(refusal([&] { world.evaluate("(once (lambda (n) (of n xpos)))"); }),
              HasSubstr("cannot choose"));
}

TEST_P(BridgeWords, AWorldThatIsEndingRefusesTheirCalls) {
  std::optional<World> world;
  bridge.define_hold({"hum"}, [&](const HostCall&) {
    return Activity{.stop = [this, self = &*world] { log += refusal([&] { self->step(); }); }};
  });
  world = start();
  world->run("(loop (hum) (wait 0))");
  world->step();
  world.reset();
  EXPECT_THAT(log, HasSubstr("cannot read or change the world"));
}

TEST_P(BridgeWords, HoldsStartStepAndStop) {
  define_activities();
  World world = start();
  Script script = world.run("(for 0.3 (ramp 0.2 (vibrate 8))) (wait 0.1) (vibrate (param wind))");
  step(world, 5);
  EXPECT_EQ(std::exchange(log, ""), "start 0 4 8 stop start 1 ");
  script.pause();
  step(world, 2);
  script.resume();
  script.set("wind", 2);
  world.step();
  Script adopted = world.adopt(script.hand_over());
  world.step();
  adopted.stop();
  world.step();
  EXPECT_EQ(log, "stop start 2 start 2 stop stop ");
}

TEST_P(BridgeWords, LastingCallsGiveTheirResultOrAreStopped) {
  define_activities();
  World world = start();
  Script script = world.run("(emit at (walk 2)) (race (walk 99) (wait 0.1)) (walk 99) (emit after) (wait 9)");
  step(world, 3);
  EXPECT_THAT(world.events(), ElementsAre(Event{"at", "home"}));
  step(world, 3);
  EXPECT_EQ(log, "halt ");
  World other = start();
  other.adopt(script.snapshot());
  other.step();
  EXPECT_THAT(event_names(other), ElementsAre("after"));
}

TEST_P(BridgeWords, HoldsOfSpritesStopWhenTheyDie) {
  define_activities();
  World world = start(with_crew(2, "(par (vibrate 1) (seq (wait 0.1) (destroy)))"));
  step(world, 3);
  EXPECT_EQ(log, "start 1 start 1 1 1 stop stop ");
}

TEST_P(BridgeWords, HoldsStopInAWorldThatOnlyMakesPasses) {
  int held = 0;
  bridge.define_hold({"hum"}, [&](const HostCall&) {
    ++held;
    return Activity{.stop = [&] { --held; }};
  });
  World world(Scene::parse("rate = 1\nlist = [{ name = 'a' }, { name = 'b' }]\n"
                           "[[sprite]]\ncount = 5\nlists = ['a']\nmotion = '(for 2 (hum))'\n"
                           "[[sprite]]\nname = 'one'\nmotion = '(hum)'",
                           "scene.toml", bridge),
              GetParam());
  std::vector<int> counts;
  for (int round = 0; round < 5; ++round) {
    if (round < 4) world.run_single(world.sprite("one"));
    if (round == 4) world.destroy(world.sprite("one"));
    world.create_sprite();
    world.run_list(0);
    world.run_list(1);
    counts.push_back(held);
  }
  EXPECT_THAT(counts, testing::ElementsAre(6, 6, 6, 1, 0));
  world.evaluate("(hum)");
  EXPECT_EQ(held, 0);
}

TEST_P(BridgeWords, ALastingCallOutlivesAMoveBetweenTheHostsLists) {
  bridge.define_lasting({"fetch", {}, Type::number}, [](const HostCall&) {
    return Activity{.poll = [] { return std::optional(Value(7)); }};
  });
  World world(Scene::parse("list = [{ name = 'a' }, { name = 'b' }]\n"
                           "[[sprite]]\nname = 'one'\nlists = ['a']\nmotion = '(set! xpos (fetch))'",
                           "scene.toml", bridge),
              GetParam());
  world.run_list(0);
  world.leave(world.sprite("one"), 0);
  world.join(world.sprite("one"), 1);
  world.run_list(0);
  world.run_list(1);
  EXPECT_EQ(named(world, "one").xpos, 7);
}

TEST_P(BridgeWords, AnExceptionStopsOnlyTheProgramThatCalled) {
  World* self = nullptr;
  bridge.define({"check", {Type::number}}, [](const HostCall& call) {
    if (call[0].number() > 0) throw std::runtime_error("too far");
    return Value();
  });
  bridge.define({"meddle"}, [&](const HostCall&) {
    self->step();
    return Value();
  });
  World world = start(with_crew(50, "(check xpos) (wait 0) (set! frame 1)"));
  self = &world;
  const Script meddler = world.run("(meddle)");
  step(world, 2);
  for (const SpriteState& sprite : world.sprites(0)) EXPECT_EQ(sprite.frame, sprite.xpos < 0 ? 1 : 0);
  EXPECT_THAT(run_errors(world), HasSubstr("too far"));
  EXPECT_EQ(meddler.state(), ScriptState::failed);
}

TEST_P(BridgeWords, OfTheOwnerAreRefusedToOthers) {
  bridge.define({.name = "pressed", .returns = Type::boolean, .owner_only = true},
                [](const HostCall&) { return false; });
  World world = start();
  world.load_module("input", "(defn asks () (pressed))");
  const std::string snapshot = world.run("(wait-until (asks))").snapshot();
  EXPECT_THAT(refusal([&] { world.run("(wait-until (asks))", {.is_owner = false}); }), HasSubstr("owner"));
  EXPECT_THAT(refusal([&] { world.adopt(snapshot, false); }), HasSubstr("owner"));
  EXPECT_THAT(refusal([&] { world.run(R"x((cmd "motion.run" :source "(asks)"))x", {.is_owner = false}); }),
              HasSubstr("owner"));
  EXPECT_EQ(world.scripts().size(), 1U);
}

TEST_P(BridgeWords, ProgramsCallOnlyAllowedCommands) {
  const auto record = [this](const std::string& command) {
    log += command;
    return "{}";
  };
  bridge.commands = {{"wind.set", record}, {"game.quit", record}, {"pkg.add", record}};
  World world = start();
  const Script idle = world.run("(wait 9)", {.name = "idle"});
  world.run(
      R"((cmd "wind.set" :to (vec 1 2) :command "pkg.add") (cmd "game.quit") (cmd "motion.pause" :name idle))");
  world.step();
  EXPECT_EQ(std::exchange(log, ""), R"({"command":"wind.set","to":[1.0,2.0,0.0]})");
  EXPECT_EQ(idle.state(), ScriptState::paused);
  EXPECT_THAT(run_errors(world), HasSubstr("'game.quit' is not on the allow list"));

  bridge.allowed_commands = {"game.quit", "pkg.", "edit.", "physics.", "catalog.", "motion."};
  world = start();
  for (const std::string name : {"edit.motion.set", "EDIT.x", "pkg.add", "catalog.x", "physics.configure",
                                 "physics.enable", "physics.disable"})
    EXPECT_THAT(refusal([&] { world.run("(cmd " + name + ")"); }), HasSubstr("may never call"));
  world.run(R"x((cmd game.quit) (cmd wind.set) (cmd motion.eval :source "(cmd pkg.add)"))x");
  step(world, 2);
  EXPECT_EQ(log, R"({"command":"game.quit"})");
}

SPARKJIT_ON_EACH_BACKEND(Commands);

/// One session. Each line is a command, then a part of its result or refusal; a step follows each.
const std::vector<std::pair<std::string, std::string>> session{
    {R"x("edit.motion.set", "name": "lib", "source": "(defn f (x) (* 2 x)) (wait 9)")x", R"({"ids":[1]})"},
    {R"x("edit.motion.set", "name": "lib", "source": "(defn f (x) (** x))")x", "unknown word '**'"},
    {R"("edit.motion.list")", R"({"modules":["lib"]})"},
    {R"("motion.eval", "source": ["f", ["param", "n"]], "params": {"n": 4})",
     R"({"value":8.0,"waited":false})"},
    {R"x("motion.eval", "source": "(set! ypos 5) (wait 1)", "target": "boat")x", R"("waited":true)"},
    {R"x("motion.run", "name": "row", "target": "boat", "source": "(wait-until (trigger go)) (set! xpos (param n))")x",
     R"("name":"row","params":{},"state":"running")"},
    {R"("motion.set", "name": "row", "param": "n", "value": 6)", R"("params":{"n":6.0})"},
    {R"("motion.pause", "name": "row")", R"("state":"paused")"},
    {R"("motion.trigger", "name": "row", "trigger": "go")", R"("state":"paused")"},
    {R"("motion.resume", "name": "ROW")", R"("state":"running")"},
    {R"("motion.state", "name": "row")", R"("state":"done")"},
    {R"("motion.set", "param": "wind", "value": [1, 2])", "{}"},
    {R"x("motion.eval", "source": "(+v position (param wind))", "target": "boat")x",
     R"("value":[7.0,7.0,0.0])"},
    {R"x("motion.run", "name": "ear", "source": "(wait-event ping) (+ event 1)")x", R"("state":"running")"},
    {R"("motion.deliver", "event": "ping", "payload": "text")", "{}"},
    {R"("motion.state", "name": "ear")", R"("state":"failed")"},
    {R"("motion.state")", R"({"programs":[{"id":1,"name":"lib","params":{},"state":"running"}]})"},
    {R"("motion.stop", "id": 1)", R"("state":"stopped")"},
    {R"("edit.motion.remove", "name": "lib")", "{}"},
    {R"x("motion.eval", "source": "(f 1)")x", "unknown word 'f'"},
    {R"("spawn", "prototype": "boat", "list": "all", "count": 2, "values": {"xpos": [1, 2]})",
     R"({"spawned":2})"},
    {R"("spawn", "prototype": "boat", "list": "all", "count": 1e12)", "max_sprites"},
    {R"("spawn", "prototype": "boat", "list": "all", "count": -1)", "whole number"},
    {R"x("motion.eval", "source": "(count all)")x", R"("value":3.0)"},
    {R"("motion.set", "param": "wnid", "value": 1)", "did you mean 'wind'?"},
    {R"("motion.stop", "id": 99)", "there is no program 99"},
    {R"("motion.rnu")", "did you mean 'motion.run'?"},
    {R"("motion.run", "sorce": "")", "did you mean 'source'?"},
    {R"("motion.run", "source": 1)", "must be a string"},
    {R"("motion.run",)", "is not JSON"}};

TEST_P(Commands, GiveTheirResultsThroughTheApi) {
  World world = run(harbour, 0);
  for (const auto& line : session) {
    std::string result;
    const std::string error = refusal([&] { result = world.command("{\"command\": " + line.first + "}"); });
    EXPECT_THAT(result + error, HasSubstr(line.second)) << line.first;
    world.step();
  }
}

TEST(CommandFiles, GiveTheSameResultsFromAFileAndFromStandardInput) {
  const Scratch scratch;
  std::string lines = "\xEF\xBB\xBF";
  for (std::size_t n = 0; n + 1 < session.size(); ++n)
    lines += fmt::format("{{\"step\": {}, \"command\": {}}}\r\n\r\n", n + 1, session[n].first);
  for (const std::string& source : {scratch.write("c.jsonl", lines), std::string("-")}) {
    const Outcome outcome =
        run_command({"run", scratch.write("s.toml", harbour), "--steps", "40", "--commands", source}, lines);
    std::istringstream printed(outcome.out);
    std::string line;
    for (std::size_t n = 0; n + 1 < session.size(); ++n) {
      std::getline(printed, line);
      EXPECT_THAT(line, StartsWith(fmt::format(R"({{"before_step":{},)", n + 1)));
      EXPECT_THAT(line, HasSubstr(session[n].second));
    }
    EXPECT_THAT(outcome.out, HasSubstr(R"({"steps":40,"live":3,)"));
    EXPECT_THAT(outcome.err, HasSubstr(":3:1: in its source, at 1:14: unknown word '**'"));
    EXPECT_EQ(outcome.status, 1);
  }
}

TEST(CommandFiles, EventsThatCommandsCauseArePrintedOnce) {
  const Scratch scratch;
  const Outcome outcome =
      run_command({"run", scratch.write("s.toml", harbour), "--steps", "3", "--events", "--commands", "-"},
                  R"x({"command": "motion.run", "name": "a", "source": "(emit hello) (wait 9)"}
          {"step": 2.0, "command": "motion.stop", "name": "a"})x");
  const std::string hello = R"({"step":1,"event":"hello")";
  EXPECT_THAT(outcome.out, HasSubstr(hello));
  EXPECT_EQ(outcome.out.find(hello), outcome.out.rfind(hello));
  EXPECT_THAT(outcome.out, HasSubstr(R"({"step":1,"event":"motion:stop","payload":"a")"));
}

}  // namespace
}  // namespace sparkjit::test
