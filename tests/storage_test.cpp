#include <fmt/format.h>

#include "support.hpp"

namespace sparkjit::test {
namespace {

SPARKJIT_ON_EACH_BACKEND(DrawOrder);

const std::string emitters_and_sparks =
    "[[list]]\nname = 'emitters'\n[[list]]\nname = 'sparks'\nblur = 'followers'\n";

std::string emitter(int number, int count, const std::string& before_cloning = "ce-jitter 3") {
  return fmt::format(R"([[sprite]]
count = {1}
lists = ["emitters"]
program = "{2}\nclone spark{0}\nl-add sparks\njitter xvel 4"
[[sprite]]
name = "spark{0}"
xpos = {0}
color = "#{0:06x}"
program = "add xpos xvel\nce-lt 8\ndestroy"
)",
                     number, count, before_cloning);
}

TEST_P(DrawOrder, SurvivorsKeepTheirOrder) {
  std::string rows;
  for (int n = 0; n < 20'000; ++n) rows += fmt::format("{{ xpos = {} }},", n);
  World world =
      run(emitters_and_sparks + "[[sprite]]\nlists = ['sparks']\nprogram = '''bst 6\ndestroy'''\nrows = [" +
              rows + "]",
          0);
  for (int n = 0; n < 40; ++n) {
    world.step();
    ASSERT_TRUE(std::ranges::is_sorted(world.sprites(1), {}, &SpriteState::xpos));
  }
  EXPECT_THAT(world.sprites(1), testing::SizeIs(testing::AllOf(testing::Gt(0), testing::Lt(40))));
}

TEST_P(DrawOrder, EarlierWavesAreDrawnFirst) {
  for (const int count : {3, 700, 30'000}) {
    const std::vector<SpriteState> sparks = run(emitters_and_sparks + emitter(1, count), 30).sprites(1);
    EXPECT_TRUE(std::ranges::is_sorted(sparks, std::greater(), &SpriteState::tick));
    EXPECT_GT(sparks.front().tick, sparks.back().tick);
  }
}

TEST_P(DrawOrder, ATrailIsTheRealMoveAndStartsAtBirth) {
  const World world = run(emitters_and_sparks + emitter(500, 2000, "ce-jitter 1"), 20);
  std::size_t seen = 0;
  world.visit(1, [&](const BlockView& block) {
    ASSERT_EQ(block.past.size(), 2U);
    for (std::uint32_t lane = 0; lane < block.lanes; ++lane) {
      if (!block.is_live(lane)) continue;
      ASSERT_EQ(block.xpos[lane] - block.past[0][lane], block.xvel[lane]);
      ++seen;
    }
  });
  EXPECT_GT(seen, 5000U);
}

TEST(Storage, ManyEmittersNeedNoMoreKernelsThanOne) {
  std::string crowd = emitters_and_sparks;
  for (int n = 0; n < 2000; ++n) crowd += emitter(n, 20);
  const auto kernels_for = [](const std::string& scene) {
    World world(Scene::parse(scene), {.backend = BackendKind::compiled});
    step(world, 30);
    return world.statistics().kernels;
  };
  EXPECT_LE(kernels_for(crowd), 3U);
  EXPECT_EQ(kernels_for(emitters_and_sparks + emitter(0, 40'000)), 3U);
}

TEST(Storage, ProgramsThatDifferOnlyInNumbersShareMachineCode) {
  std::string scene = "list = [{ name = 'all' }]\n";
  for (int n = 2; n < 200; ++n)
    scene += fmt::format(
        "[[sprite]]\nlists = ['all']\ncount = 3\nprogram = '''add xpos {}\njitter ypos {}'''\n", n, 300 + n);
  World reference(Scene::parse(scene), {.backend = BackendKind::interpreter});
  step(reference, 3);
  for (const WorldOptions& mode : every_mode()) {
    World world(Scene::parse(scene), mode);
    step(world, 3);
    EXPECT_EQ(world.hash(), reference.hash());
    EXPECT_LE(world.statistics().kernels, 6U);
  }
}

TEST(Storage, KeepsOnceWhatIsEqualAcrossABlock) {
  World world(Scene::parse(emitters_and_sparks + emitter(0, 8000)), {.trails = Trails::none});
  step(world, 30);
  int blocks = 0;
  world.visit(1, [&](const BlockView& block) {
    EXPECT_THAT((std::array{block.xpos.width, block.xvel.width, block.ypos.width, block.tick.width,
                            block.look.width}),
                testing::ElementsAre(4, 1, 0, 0, 0));
    EXPECT_TRUE(block.past.empty());
    ++blocks;
  });
  EXPECT_EQ(blocks, 7);
}

TEST(Storage, VersionChangesOnlyWithTheBlock) {
  World world(Scene::parse("each_step = [{ list = 'sparks', period = 10 }]\n" + emitters_and_sparks +
                           "[[sprite]]\nlists = ['sparks']\nprogram = 'add xpos 1'"));
  std::vector<std::uint64_t> versions;
  for (int n = 0; n < 11; ++n) {
    world.step();
    world.visit(1, [&](const BlockView& block) { versions.push_back(block.version); });
  }
  EXPECT_NE(versions[0], versions[1]) << "its trail has gone";
  EXPECT_EQ(versions[1], versions[9]);
  EXPECT_NE(versions[9], versions[10]);
}

TEST(Storage, MemoryReturnsAfterABurst) {
  if (!can_measure_memory) GTEST_SKIP();
  World world(Scene::parse(emitters_and_sparks + emitter(0, 2'000'000, "ce-lt 12\\nce-gt 17")),
              {.backend = BackendKind::evaluator, .trails = Trails::none});
  step(world, 12);
  const double before = resident_bytes();
  step(world, 6);
  const double burst = resident_bytes() - before;
  step(world, 12);
  EXPECT_GT(burst, 100e6);
  EXPECT_LT(resident_bytes() - before, burst / 5);
}

TEST(Storage, ABallisticSpriteTakesAtMost24Bytes) {
  if (!can_measure_memory) GTEST_SKIP();
  constexpr int count = 8'000'000;
  const double before = resident_bytes();
  World world(Scene::parse(
      fmt::format("{}[[sprite]]\ncount = {}\nlists = ['emitters']\nspread = {{ xvel = 4, yvel = 3 }}\n"
                  "program = '''add xpos xvel\nadd ypos yvel\nadd yvel 1'''",
                  emitters_and_sparks, count)));
  step(world, 2);
  EXPECT_LT((resident_bytes() - before) / count, 24);
}

TEST(Storage, SpawnsPastTheLimitAreNotKept) {
  if (!can_measure_memory) GTEST_SKIP();
  World world(Scene::parse(R"x(max_sprites = 5000
list = [{ name = "all" }]
[[sprite]]
name = "seed"
[[sprite]]
count = 4096
lists = ["all"]
spread = { xpos = 9 }
motion = '(repeat 2000 (spawn seed :into all :xpos (+ xpos ypos)))')x"));
  const double before = resident_bytes();
  world.step();
  EXPECT_THAT(run_errors(world), testing::HasSubstr("max_sprites"));
  EXPECT_EQ(world.count(0), 4096U);
  EXPECT_LT(resident_bytes() - before, 100e6);
}

}  // namespace
}  // namespace sparkjit::test
