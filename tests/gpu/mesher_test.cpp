#include <fmt/format.h>

#include <cstring>

#include "drawing.hpp"
#include "triangles.hpp"

namespace sparkjit::test {
namespace {

auto is_at(float x, float y) {
  return testing::AllOf(testing::Field(&Vertex::x, testing::FloatNear(x, 1e-3F)),
                        testing::Field(&Vertex::y, testing::FloatNear(y, 1e-3F)));
}

TEST(Mesher, GivesTheCornersOfATurnedRampedSpriteAndItsFollower) {
  const World world = world_after(R"(size = [100, 100]
      list = [{ name = "a", blur = { followers = [[-0.25, 0.5]] } }]
      [[sprite]]
      lists = ["a"]
      shape = "square"
      size = [8, 2]
      rotation = 90
      xpos = 40
      ypos = 50
      program = "add xpos, 10"
      ramp = { size = [[0, 1], [2, 3]], color = [[0, "#ff0000"], [2, "#0000ff"]] })",
                                  1);
  Mesher mesher(world.stage());
  const std::span<const Batch> batches = mesher.build(world, View::of(world));
  ASSERT_EQ(batches.size(), 1);
  const std::vector vertices(batches[0].vertices.begin(), batches[0].vertices.end());
  EXPECT_THAT(vertices, testing::ElementsAre(is_at(52, 42), is_at(52, 58), is_at(48, 42), is_at(48, 58),
                                             is_at(42, 42), is_at(42, 58), is_at(38, 42), is_at(38, 58)));
  EXPECT_THAT(vertices[3].color, testing::ElementsAre(128, 0, 128, 255));
  EXPECT_THAT(vertices[4].color, testing::ElementsAre(128, 0, 128, 128));
  EXPECT_THAT(std::vector(batches[0].indices.begin(), batches[0].indices.end()),
              testing::ElementsAre(0, 1, 2, 2, 1, 3, 4, 5, 6, 6, 5, 7));
}

TEST(Mesher, JoinsListsOfOneBlendAndLeavesOutWhatIsNotSeen) {
  const World world = world_after(R"(size = [100, 100]
      list = [{ name = "a" }, { name = "b" }, { name = "empty", blend = "screen" }, { name = "c" }, { name = "d", blend = "multiply" }]
      sprite = [{ lists = ["a", "b", "c", "d"], rows = [{ xpos = 1 }, { xpos = -9 }, { frame = -1 }, { alpha = 0 }, { xpos = -3 }] }])",
                                  0);
  Mesher mesher(world.stage());
  const std::span<const Batch> batches = mesher.build(world, View::of(world));
  ASSERT_EQ(batches.size(), 2);
  EXPECT_EQ(std::tuple(batches[0].blend, batches[0].vertices.size(), batches[0].premultiplied),
            std::tuple(Blend::alpha, 24, false));
  EXPECT_EQ(std::tuple(batches[1].blend, batches[1].vertices.size(), batches[1].premultiplied),
            std::tuple(Blend::multiply, 8, true));
}

TEST(Mesher, SplitsABlockWhereItsFilterChangesAndShowsNoNeighbouringFrame) {
  Stage stage = square_stage();
  stage.images = {{2, 1, {255, 0, 0, 255, 0, 255, 0, 255}}};
  stage.looks = {{.shape = Shape::image, .frames = 2},
                 {.shape = Shape::image, .frames = 2, .filter = Filter::nearest}};
  Blocks blocks;
  BlockView& block = blocks.add({4, 14, 24, 34}, {4, 4, 4, 4});
  block.look = blocks.integers({0, 0, 1, 0});
  block.frame = blocks.integers({0, 1, 0, 1});
  Mesher mesher(stage);
  const std::span<const Batch> batches = mesher.build(blocks.source(), View::of(stage));
  ASSERT_EQ(batches.size(), 3);
  EXPECT_EQ(batches[1].filter, Filter::nearest);
  const Image image = draw_triangles(mesher, batches, View::of(stage), stage.background);
  EXPECT_DOUBLE_EQ(total_red(image), 128);
  EXPECT_EQ(pixel(image, 10, 4), (Pixel{0, 255, 0, 255}));
}

TEST(Mesher, KeepsTheLightOfEachShapeAndStreak) {
  for (const Shape shape : {Shape::dot, Shape::glow, Shape::square}) {
    for (const float size : {1.0F, 3.0F, 10.0F, 27.0F}) {
      Stage stage = square_stage();
      stage.looks[0] = {.shape = shape, .size = {size, size}};
      stage.lists[0].blur = {.history = 1, .shutter = 1};
      Blocks blocks;
      blocks.add({40}, {30}).past = blocks.keep({Blocks::shared(size > 5 ? 22 : 40), Blocks::shared(30)});
      Mesher mesher(stage, {.float_colors = true});
      const Image expected = blocks.draw(stage),
                  image = draw_triangles(mesher, mesher.build(blocks.source(), View::of(stage)),
                                         View::of(stage), stage.background);
      EXPECT_NEAR(total_red(image), total_red(expected), 0.04 * total_red(expected)) << size;
      EXPECT_THAT(red_centroid(image), is_place(size > 5 ? 31 : 40, 30, 0.71)) << size;
    }
  }
}

TEST(Mesher, IsTheSameOnAnyThreadsAndPastTheCache) {
  const World world = world_after(R"(list = [{ name = "a", blur = "followers" }]
      sprite = [{ lists = ["a"], count = 100_000, spread = { xpos = 900, ypos = 700, xvel = 200 }, motion = "" }])",
                                  1);
  Mesher alone(world.stage(), {.threads = 1}), shared(world.stage());
  const std::span<const Vertex> one = alone.build(world, View::of(world))[0].vertices,
                                other = shared.build(world, View::of(world))[0].vertices;
  // Sprites fall evenly on 1800 by 1400, of which 809 by 609 can be seen.
  EXPECT_NEAR(one.size() / 4.0, 500'000 * 809.0 * 609 / (1800 * 1400), 2000);
  ASSERT_EQ(one.size(), other.size());
  EXPECT_TRUE(std::ranges::equal(std::as_bytes(one), std::as_bytes(other)));
}

TEST(Mesher, TakesInAnEffectThatWasLoadedLater) {
  World world = world_after("size = [40, 40]", 0);
  Mesher mesher(world.stage());
  world.play(world.load_effect(SPARKJIT_SOURCE_DIR "/tests/gpu/bar.toml"), {.at = {20, 10}});
  world.step();
  EXPECT_EQ(mesher.atlas_version(), 1);
  EXPECT_EQ(mesher.build(world, View::of(world)).size(), 1);
  EXPECT_EQ(mesher.atlas_version(), 2);
}

}  // namespace
}  // namespace sparkjit::test
