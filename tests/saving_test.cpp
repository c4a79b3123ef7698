#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "sparkjit/pending_file.hpp"
#include "support.hpp"

namespace sparkjit::test {
namespace {

using testing::HasSubstr;

const std::string folder = SPARKJIT_SOURCE_DIR "/tests/saved/";
const std::string scene_path = folder + "scene.toml";

std::uint64_t hash_after(World world, int steps) {
  step(world, steps);
  EXPECT_EQ(run_errors(world), "");
  return world.hash();
}

/// The scene at step 25, without its rower.
World without_rower(const WorldOptions& options) {
  World world(Scene::load(scene_path), options);
  step(world, 25);
  world.remove_module("rower");
  return world;
}

SPARKJIT_ON_EACH_BACKEND(Saving);

TEST_P(Saving, AWorldGoesOnInTheOtherBackend) {
  const Scene scene = Scene::load(scene_path);
  const WorldOptions other{.backend = GetParam().backend != BackendKind::interpreter
                                          ? BackendKind::interpreter
                                          : BackendKind::jit};
  const std::uint64_t unbroken = hash_after(World(scene, GetParam()), 60);
  World world(scene, GetParam());
  for (int made = 0; made < 60; made += 29) {
    EXPECT_EQ(hash_after(World::restore(scene, world.save(), other), 60 - made), unbroken) << made;
    step(world, 29);
  }
}

TEST_P(Saving, KeepsWhatTheHostHasAdded) {
  const Scene scene = Scene::load(scene_path);
  World world(scene, GetParam());
  step(world, 3);
  const SpriteId buoy = world.create_sprite();
  world.name_sprite(buoy, "buoy");
  world.join(buoy, world.add_list("extras"));
  world.load_module("extra", "(defn far () 77)");
  world.run("(wait-until (trigger go)) (set! xpos (param to))", {"buoy", {{"to", 9}}}).trigger("go");
  world.set_parameter("pull", 0);
  world.deliver("horn", 100);
  World restored = World::restore(scene, world.save(), GetParam());
  EXPECT_EQ(restored.evaluate("(far)"), world.evaluate("(far)"));
  restored.step();
  EXPECT_EQ(restored.get(buoy, SpriteProperty::xpos), 9);
  EXPECT_EQ(restored.count(restored.list("extras")), 1U);
  EXPECT_EQ(hash_after(std::move(restored), 9), hash_after(std::move(world), 10));
}

TEST_P(Saving, FilesOfVersion2OpenWholeAndGoOn) {
  const Scene scene = Scene::load(folder + "effects.toml");
  World world = World::load(scene, folder + "version-2.world", GetParam());
  EXPECT_EQ(world.statistics().instances, 2U);
  EXPECT_EQ(world.sprites(world.list("jet.sparks")).at(0),
            (SpriteState{22, 0.5823217F, 20, 0.7279022F, 0, 8, true}));
  EXPECT_EQ(hash_after(std::move(world), 7), hash_after(World(scene), 20));
}

TEST_P(Saving, FilesOfVersion1OpenWholeAndGoOn) {
  const auto load = [] {
    return World::load(Scene::load(scene_path), folder + "version-1.world", GetParam());
  };
  // As the version that wrote the file shows it.
  World world = load();
  EXPECT_EQ(named(world, "boat"), (SpriteState{15.396648F, 2.883988F, 20.178682F, -3.4513137F, 0, 25, true}));
  EXPECT_EQ(world.statistics().live, 15U);
  EXPECT_EQ(world.blackboard("strokes"), Value(3));
  nlohmann::json snapshot = nlohmann::json::parse(world.scripts().at(0).snapshot());
  snapshot["program"].erase("owners");
  EXPECT_EQ(snapshot, nlohmann::json::parse(read_file(folder + "version-1.json")));

  constexpr std::uint64_t pinned = 0x3cd07e9a91f3cac2;
  EXPECT_EQ(hash_after(load(), 35), pinned);
  world.remove_module("rower");
  world.adopt(read_file(folder + "version-1.json"));
  EXPECT_EQ(hash_after(std::move(world), 35), pinned);
}

TEST_P(Saving, ANameOfADeadSpriteGoesToAnother) {
  World world =
      run("list = [{ name = 'all' }]\nsprite = [{ name = 'prey', xpos = 1 }, { name = 'eye', lists = "
          "['all'], program = 'trk xpos, prey' }]",
          1);
  const Script script = world.run("(while true (set! ypos 9))", {.target = "prey"});
  for (const int place : {2, 3}) {
    world.destroy(world.sprite("prey"));
    const SpriteId next = world.create_sprite();
    world.name_sprite(next, "prey");
    EXPECT_EQ(script.state(), ScriptState::stopped);
    EXPECT_THAT(refusal([&] { world.name_sprite(world.sprite("eye"), "prey"); }),
                HasSubstr("another sprite"));
    world.move(next, place, 0);
    world.step();
    EXPECT_EQ(named(world, "eye").xpos, place);
    EXPECT_EQ(named(world, "prey").ypos, 0);
    world = World::restore(world.scene(), world.save(), GetParam());
  }
}

TEST_P(Saving, ARefusedAdoptionLosesNothing) {
  const Scene scene = Scene::load(scene_path);
  World world(scene, GetParam()), stranger = run("", 0);
  step(world, 25);
  const std::string snapshot = world.scripts()[0].hand_over();
  EXPECT_THAT(refusal([&] { stranger.adopt(snapshot); }), HasSubstr("'boat'"));
  for (const auto& [from, to, message] :
       std::vector<std::array<std::string, 3>>{{R"("version":1)", R"("version":2)", "version 2"},
                                               {R"("waits":[)", R"("waits":[99,)", "damaged"},
                                               {R"("bindings")", R"("other")", "damaged"},
                                               {"(loop ", "(loop (wait 1) ", "does not fit"},
                                               {"}", "", "not JSON"}}) {
    const std::string damaged = replaced(snapshot, from, to);
    EXPECT_THAT(refusal([&] { world.adopt(damaged); }), HasSubstr(message));
  }
  EXPECT_THAT(stranger.scripts(), testing::IsEmpty());
  world.adopt(snapshot);
  EXPECT_EQ(hash_after(std::move(world), 35), hash_after(World(scene, GetParam()), 60));
}

TEST(Snapshots, SurviveAChangeToHowAnotherWordIsExpanded) {
  const Scene scene = Scene::parse("rate = 10");
  World first(scene);
  const Script script = first.run(
      "(let ((a (+ time 3))) (let ((b (+ time 5))) (wait 0.5) (emit sum (- (* 10 a) b)) (wait-event "
      "never)))");
  step(first, 2);
  const nlohmann::json now = nlohmann::json::parse(script.snapshot());
  const std::string kinds = now["program"]["shape"].get<std::string>().substr(2);
  ASSERT_EQ(now["program"]["shape"], "2:" + kinds);
  // As a version would save it that numbered the bindings backwards, and gave `wait-event` two waits.
  nlohmann::json other = now;
  std::vector<std::uint32_t> owners = now["program"]["owners"];
  std::reverse(owners.begin() + 2, owners.end());
  owners.insert(owners.begin(), owners[1]);
  other["program"].update({{"shape", "3:" + std::string(kinds.rbegin(), kinds.rend())}, {"owners", owners}});
  other["waits"] = {1};
  other["bindings"].clear();
  for (const auto& [number, value] : now["bindings"].items())
    other["bindings"][std::to_string(kinds.size() - 1 - std::stoul(number))] = value;

  World second(scene);
  second.adopt(other.dump());
  step(second, 4);
  EXPECT_EQ(second.events().at(0).payload, Value(25));
  other["waits"] = {2};
  EXPECT_THAT(refusal([&] { second.adopt(other.dump()); }), HasSubstr("does not fit its source"));
}

TEST(HandOver, GoesOnInAnotherProcess) {
  // In this style the child is a fresh run of this program, which shares only the file with its parent.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Scratch scratch;
  setenv("SPARKJIT_TEST_SNAPSHOT", scratch.path("snapshot.json").c_str(), 0);
  const Scene scene = Scene::load(scene_path);
  EXPECT_EXIT(
      {
        World world(scene, {.backend = BackendKind::interpreter});
        step(world, 25);
        const PendingFile file(getenv("SPARKJIT_TEST_SNAPSHOT"));
        file.write(world.scripts()[0].hand_over());
        file.commit();
        std::filesystem::remove(scratch.path(""));
        _exit(0);
      },
      testing::ExitedWithCode(0), "");
  unsetenv("SPARKJIT_TEST_SNAPSHOT");
  World world = without_rower({});
  world.adopt(read_file(scratch.path("snapshot.json")));
  EXPECT_EQ(hash_after(std::move(world), 35), hash_after(World(scene), 60));
}

TEST(SavedFiles, ARunInPartsEqualsAnUnbrokenOne) {
  const Scratch scratch;
  const std::string saved = scratch.path("a.world"), commands = scratch.write("c.jsonl", R"(
      {"step": 20, "command": "spawn", "prototype": "grit", "list": "bits"}
      {"step": 21, "command": "spawn", "prototype": "grit", "list": "bits"})");
  const auto hash = [&](std::vector<std::string> options) {
    options.insert(options.begin(), {"run", scene_path, "--commands", commands});
    const Outcome outcome = run_command(options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out.substr(outcome.out.rfind("hash"));
  };
  hash({"--steps", "20", "--save", saved});
  hash({"--steps", "15", "--load", saved, "--save", saved, "--backend", "interp"});
  EXPECT_EQ(hash({"--steps", "15", "--load", saved}), hash({"--steps", "50"}));
}

TEST(SavedFiles, DamageAnywhereIsRefused) {
  const Scene scene = Scene::load(scene_path);
  const std::string saved = read_file(folder + "version-1.world");
  const auto error = [&](const std::string& bytes) {
    return refusal([&] { World::restore(scene, bytes, {.backend = BackendKind::interpreter}); });
  };
  for (std::size_t at = 0; at < saved.size(); at += at < 32 ? 1 : 97) {
    std::string flipped = saved;
    flipped[at] ^= 4;
    EXPECT_THAT(error(flipped), HasSubstr("saved world")) << at;
    EXPECT_THAT(error(saved.substr(0, at)), HasSubstr("saved world")) << at;
  }
  EXPECT_THAT(error(saved + "\n"), HasSubstr("damaged"));
  const Outcome outcome = run_command({"run", scene_path, "--steps", "1", "--load", scene_path});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("scene.toml: this is not a saved world"));
}

TEST(SavedFiles, NeedTheirSceneButNotItsLooks) {
  const auto error = [](const std::string& from, const std::string& to) {
    return refusal([&] {
      World::load(Scene::parse(replaced(read_file(scene_path), from, to)), folder + "version-1.world",
                  {.backend = BackendKind::interpreter});
    });
  };
  EXPECT_THAT(error("rate = 20", "rate = 30"), HasSubstr("rate"));
  EXPECT_THAT(error("list = [", "list = [{ name = 'more' }, "), HasSubstr("lists"));
  EXPECT_THAT(error("xpos, 3", "xpos, 4"), HasSubstr("programs"));
  EXPECT_THAT(error("vars = { ", "vars = { more = 1, "), HasSubstr("properties"));
  EXPECT_EQ(error("seed = 5", "background = '#102030'"), "");
  EXPECT_EQ(error("(command engine 0.5)", "  (command engine\n 0.5) ; half speed"), "");
}

TEST(SavedFiles, AFailedSaveLeavesTheOldFile) {
  const Scratch scratch;
  const std::string path = scratch.write("a.world", "old");
  const World world(Scene::load(scene_path), {.backend = BackendKind::interpreter});
  // A limit on the size of files stands in for a full disk.
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const std::string error = refusal([&] { world.save(path); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(error, HasSubstr("a.world"));
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path("")), {}), 1);
}

}  // namespace
}  // namespace sparkjit::test
