#include "support.hpp"

namespace sparkjit::test {
namespace {

SPARKJIT_ON_EACH_BACKEND(Hash);

TEST_P(Hash, TellsWorldsApartThatDifferOnlyInWhatIsNotSeen) {
  const std::string scene = R"x(params = { delay = 1, kept = 0, other = 0 }
flow = [{ name = "wind" }]
list = [{ name = "all" }]
sprite = [{ lists = ["all"], motion = "(let ((n (+ (param kept)))) (wait (param delay)) (wait 9) (set! xpos n))" }])x";
  using Change = std::function<void(World&)>;
  // The parameter is put back, so that only the program's state shows it.
  const auto read_once = [](const char* name, float usual) {
    return [=](World& world) {
      world.set_parameter(name, 5);
      world.step();
      world.set_parameter(name, usual);
    };
  };
  const auto after_step = [](const Change& change) {
    return [=](World& world) {
      world.step();
      change(world);
    };
  };
  const std::vector<Change> changes{after_step([](World&) {}),
                                    read_once("kept", 0),
                                    read_once("delay", 1),
                                    after_step([](World& world) { world.set_parameter("other", 1); }),
                                    after_step([](World& world) { world.evaluate("(bb-set! score 1)"); }),
                                    after_step([](World& world) { world.evaluate("(flow-off wind)"); }),
                                    after_step([](World& world) { world.run("(wait 1)"); }),
                                    [](World& world) {
                                      world.evaluate("(bb-set! score 1)");
                                      world.step();
                                    }};
  std::set<std::uint64_t> hashes;
  for (const Change& change : changes) {
    World world = run(scene, 0);
    change(world);
    hashes.insert(world.hash());
    EXPECT_EQ(World::restore(world.scene(), world.save()).hash_with_keys(), world.hash_with_keys());
  }
  EXPECT_EQ(hashes.size(), changes.size());
}

TEST_P(Hash, CoversKeysOnlyWhenAsked) {
  const World first = run("seed = 1\nsprite = [{ name = 'a' }]", 1),
              second = run("seed = 2\nsprite = [{ name = 'a' }]", 1);
  EXPECT_EQ(first.hash(), second.hash());
  EXPECT_NE(first.hash_with_keys(), second.hash_with_keys());
}

TEST(UnheardEvents, ChangeTheHashUntilTheyAreHeard) {
  const Scene scene = Scene::parse(
      "each_step = [{ list = 'a', period = 10 }]\nlist = [{ name = 'a' }]\n"
      "sprite = [{ lists = ['a'], motion = '(on go 0)' }]");
  World told(scene), untold(scene);
  for (int n = 1; n <= 11; ++n) {
    if (n == 3) told.deliver("go");
    EXPECT_EQ(told.hash() != untold.hash(), n >= 3) << n;
    told.step();
    untold.step();
  }
  EXPECT_EQ(told.hash(), untold.hash());
}

}  // namespace
}  // namespace sparkjit::test
