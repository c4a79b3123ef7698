#include <future>
#include <numeric>

#include "support.hpp"

// Checkpoints, whole columns, and the kernels that worlds share.
namespace sparkjit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string counter = R"x(list = [{ name = "all" }]
[[sprite]]
name = "hero"
lists = ["all"]
frames = 4
color = "#ff0000"
vars = { health = 3, mood = "calm" }
motion = "(while true (set! xpos (+ xpos 1)) (emit at xpos))"
)x";

SPARKJIT_ON_EACH_BACKEND(Rollback);

TEST_P(Rollback, KeepsEarlierHandlesAndEventsAndDropsLaterOnes) {
  World world = run(counter, 2);
  const SpriteId hero = world.sprite("hero");
  Script early = world.run("(wait 9)");
  Checkpoint checkpoint;
  world.checkpoint(checkpoint);
  const std::uint64_t hash = world.hash_with_keys();

  const SpriteId late = world.create_sprite();
  const std::size_t list = world.add_list("late");
  const Script later = world.run("(wait 8)");
  world.set(hero, world.property("scale"), 2);
  world.step();
  early.stop();
  world.destroy(hero);
  world.rewind(checkpoint);

  EXPECT_EQ(world.hash_with_keys(), hash);
  EXPECT_EQ(world.statistics().steps, 2U);
  EXPECT_EQ(world.get(hero, SpriteProperty::xpos), 2);
  EXPECT_EQ(early.state(), ScriptState::running);
  EXPECT_TRUE(later.is_undone());
  EXPECT_THAT(world.take_events(), ElementsAre(Event{"at", 1, 1, 0}, Event{"at", 2, 2, 0}));
  EXPECT_THAT(refusal([&] { world.count(list); }), HasSubstr("was added after the checkpoint"));
  // The same calls again give ids that the stale ones cannot reach.
  EXPECT_NE(world.create_sprite(), late);
  EXPECT_FALSE(world.is_alive(late));
  EXPECT_NE(world.run("(wait 9)").serial(), later.serial());
  EXPECT_EQ(world.add_list("late"), list);
}

TEST_P(Rollback, GoesForwardTooAndOnlyInItsOwnWorld) {
  World world = run(counter, 1);
  Checkpoint first, second;
  EXPECT_THAT(refusal([&] { world.rewind(first); }), HasSubstr("empty"));
  world.checkpoint(first);
  world.load_program(world.sprite("hero"), "add xpos 10", Language::assembly);
  step(world, 2);
  world.checkpoint(second);
  world.rewind(first);
  world.step();
  EXPECT_EQ(named(world, "hero").xpos, 2);
  world.rewind(second);
  world.step();
  EXPECT_EQ(named(world, "hero").xpos, 31);
  EXPECT_THAT(refusal([&] { World(world.scene()).rewind(first); }), HasSubstr("is not of this world"));
}

SPARKJIT_ON_EACH_BACKEND(Columns);

TEST_P(Columns, AreReadAndWrittenWholeAroundHoles) {
  World world =
      run("list = [{ name = 'all' }]\nsprite = [{ name = 'p', frames = 4, vars = { n = 0 }, motion = '(when "
          "(= n 70) (destroy))' }]",
          0);
  std::vector<double> numbers(300);
  std::iota(numbers.begin(), numbers.end(), 0);
  world.spawn(world.sprite("p"), 0, 300, {{"n", numbers}});
  world.step();
  numbers.erase(numbers.begin() + 70);
  std::vector<float> read(299);
  EXPECT_EQ(world.read(0, "N", read), 299U);
  EXPECT_THAT(read, testing::ElementsAreArray(numbers));

  for (const char* const property : {"ypos", "frame", "alpha"}) world.write(0, property, numbers);
  world.write(0, "xvel", std::array{1e-42F});
  EXPECT_EQ(world.sprites(0)[70], (SpriteState{0, 71, 0, 0, 3, 1, true}));
  world.read(0, "alpha", read);
  EXPECT_THAT(read, testing::ElementsAreArray(numbers));
  EXPECT_THAT(refusal([&] { world.write(0, "xpos", std::array{1.0, 2.0}); }),
              HasSubstr("one for each of 299"));
  EXPECT_THAT(refusal([&] { world.read(0, "xpos", std::span(read).first(9)); }), HasSubstr("room for 9"));
}

TEST_P(Columns, ThatAreOnlyFoundOrReadChangeNothing) {
  World world = run(counter, 1);
  const std::string before = world.save();
  const SpriteId hero = world.sprite("hero");
  std::array<float, 1> value{};
  for (const auto& [name, expected] :
       {std::pair("scale", 1), {"red", 1}, {"green", 0}, {"angle", 0}, {"health", 3}}) {
    EXPECT_EQ(world.get(hero, world.property(name)), expected) << name;
    world.read(0, name, value);
    EXPECT_EQ(value[0], expected) << name;
  }
  EXPECT_THAT(refusal([&] { world.read(0, "mood", value); }), HasSubstr("holds a name"));
  EXPECT_EQ(world.save(), before);
}

TEST(SharedKernels, AreCompiledOnceForAllWorldsOfAScene) {
  const Scene scene = Scene::load(SPARKJIT_SOURCE_DIR "/examples/fountain.toml");
  scene.prepare();
  World world(scene, {.backend = BackendKind::compiled});
  const double seconds = world.statistics().compile_seconds;
  EXPECT_GT(seconds, 0);
  step(world, 50);
  World restored = World::restore(scene, world.save(), {.backend = BackendKind::compiled});
  step(restored, 8);
  EXPECT_EQ(restored.statistics().compile_seconds, seconds);
}

TEST(SharedKernels, ServeWorldsOnSeveralThreads) {
  const Scene scene = Scene::load(SPARKJIT_SOURCE_DIR "/examples/fountain.toml");
  const auto hash_with = [&](BackendKind backend) {
    World world(scene, {.backend = backend, .threads = 1});
    step(world, 60);
    return world.hash();
  };
  std::vector<std::future<std::uint64_t>> hashes;
  for (const BackendKind backend :
       {BackendKind::jit, BackendKind::jit, BackendKind::compiled, BackendKind::evaluator})
    hashes.push_back(std::async(std::launch::async, hash_with, backend));
  for (std::future<std::uint64_t>& hash : hashes) EXPECT_EQ(hash.get(), hash_with(BackendKind::interpreter));
}

}  // namespace
}  // namespace sparkjit::test
