#include <fmt/format.h>

#include "drawing.hpp"

namespace sparkjit::test {
namespace {

std::string swarm(std::string_view program, int count = 20'000) {
  return fmt::format(R"(size = [64, 64]
      [[list]]
      name = "all"
      [[sprite]]
      lists = ["all"]
      count = {}
      size = [1, 1]
      spread = {{ xpos = 3000, ypos = 3000, xvel = 3, yvel = 3, tick = 1000 }}
      program = "{}")",
                     count, program);
}

/// The bytes sent for the picture of the third step.
std::uint64_t steady_upload(const std::string& scene) {
  World world = world_after(scene, 0);
  Renderer& renderer = shared_renderer(world.scene().stage());
  for (int step = 0; step < 3; ++step) {
    world.step();
    renderer.draw(world, View::of(world));
  }
  EXPECT_EQ(renderer.statistics().sprites, 20'000);
  return renderer.statistics().bytes_sent;
}

TEST(Upload, AMovingSpriteCostsOnlyTheColumnsThatChangeItsPicture) {
  EXPECT_EQ(steady_upload(swarm(R"(add xpos, xvel\nadd ypos, yvel\njitter yvel, 1)")), 8 * 20'000);
  EXPECT_EQ(steady_upload(swarm("add xpos, xvel")), 4 * 20'000);
  EXPECT_EQ(steady_upload(swarm(R"(add xpos, xvel\nadd ypos, yvel\njitter frame, 1)")), 12 * 20'000);
}

TEST(Upload, PastPositionsStayOnTheDevice) {
  for (const int history : {1, 5}) {
    std::string scene = swarm(R"(add xpos, xvel\nadd ypos, yvel)");
    scene.insert(scene.find("[[sprite]]"), fmt::format("blur = {{ history = {} }}\n", history));
    // The positions, and a header of under a kilobyte for each of three blocks.
    EXPECT_THAT(steady_upload(scene),
                testing::AllOf(testing::Ge(8 * 20'000), testing::Lt(8 * 20'000 + 3 * 1024)));
  }
}

TEST(Upload, SpritesThatRunButStayInPlaceCostNothing) {
  EXPECT_EQ(steady_upload(swarm("jitter xvel, 1")), 0);
  EXPECT_EQ(steady_upload(R"toml(list = [{ name = "guards", blur = "followers" }]
      sprite = [{ lists = ["guards"], count = 20_000, spread = { xpos = 9000 }, motion = "(wait 9s) (set! xvel 5)" }])toml"),
            0);
}

TEST(Upload, MovingTheCameraCostsNothing) {
  const World world = world_after(swarm("add xpos, xvel"), 1);
  Renderer& renderer = shared_renderer(world.scene().stage());
  renderer.draw(world, View::of(world));
  renderer.draw(world, {.size = {80, 20}, .center = {5, 5}, .zoom = 3});
  EXPECT_EQ(renderer.statistics().bytes_sent, 0);
}

TEST(Upload, OnlyBlurredOrInterpolatedListsKeepPastPositions) {
  const std::string scene = R"(list = [{ name = "plain" }, { name = "blurred", blur = { history = 3 } }]
      sprite = [{ lists = ["plain"], program = "add xpos, 1" }, { lists = ["blurred"], program = "add xpos, 1" }])";
  const auto past_steps = [&](Trails trails, std::size_t list) {
    std::size_t steps = 0;
    world_after(scene, 2, {.trails = trails}).visit(list, [&](const BlockView& block) {
      steps = block.past.size() / 2;
    });
    return steps;
  };
  EXPECT_EQ(past_steps(Trails::blurred, 0), 0);
  EXPECT_EQ(past_steps(Trails::blurred, 1), 3);
  EXPECT_EQ(past_steps(Trails::all, 0), 1);
}

/// Sprites are born, move, stop and die at different ages, and some are in two lists.
constexpr const char* churn = R"(size = [96, 96]
    list = [{ name = "generators" }, { name = "a", blur = "followers" }, { name = "b", blend = "add" }]
    [[sprite]]
    lists = ["generators"]
    count = 60
    program = "clone spark\nl-add a\njitter xvel, 4\njitter yvel, 4\njitter tick, 5\nce-jitter 3\nl-add b"
    [[sprite]]
    name = "spark"
    xpos = 48
    ypos = 48
    size = [3, 3]
    ramp.color = [[0, "#ff800040"], [12, "#0080ff40"]]
    program = "add xpos, xvel\nadd ypos, yvel\nce-lt 12\ndestroy")";

TEST(Upload, FramesInFlightShowWhatAFreshUploadShowsInBothKindsOfMemory) {
  for (const bool staging : {false, true}) {
    World world = world_after(churn, 0);
    DeviceOptions options = validated();
    options.force_staging = staging;
    Renderer renderer(world.scene().stage(), options);
    for (int step = 1; step <= 40; ++step) {
      world.step();
      renderer.draw(world, View::of(world));
      if (step % 10 == 0) {
        ASSERT_EQ(renderer.picture().rgba, draw(world, View::of(world)).rgba) << "at step " << step;
      }
    }
  }
}

TEST(Upload, AListLargerThanOneBufferDrawsWhole) {
  Stage stage{.size = {256, 256}, .lists = {{}}, .looks = {{.shape = Shape::square, .size = {1, 1}}}};
  Blocks blocks;
  // One sprite on each pixel.
  for (int first_row = 0; first_row < 256; first_row += 32) {
    std::vector<float> xpos, ypos;
    for (int lane = 0; lane < 8192; ++lane) {
      const int row = first_row + lane / 256;
      xpos.push_back(lane % 256 + 0.5F);
      ypos.push_back(row + 0.5F);
    }
    blocks.add(xpos, ypos);
  }
  DeviceOptions options = validated();
  options.buffer_bytes = 300'000;
  Renderer renderer(stage, options);
  EXPECT_THAT(blocks.draw(renderer, View::of(stage)).rgba, testing::Each(255));
  EXPECT_GT(renderer.statistics().bytes_sent, options.buffer_bytes);
}

TEST(Renderer, CanBeMadeManyTimesInOneProcess) {
  for (int n = 0; n < 40; ++n) ASSERT_FALSE(vulkan_devices().empty()) << n;
}

TEST(Renderer, GoesOnAfterAPictureThatIsTooLarge) {
  const Stage stage = square_stage();
  Renderer& renderer = shared_renderer(stage);
  Blocks blocks;
  blocks.add({8}, {8});
  EXPECT_THAT([&] { blocks.draw(renderer, {.size = {1'000'000, 10}}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("this device allows sides of 1 to")));
  EXPECT_DOUBLE_EQ(total_red(blocks.draw(renderer, View::of(stage))), 64);
}

}  // namespace
}  // namespace sparkjit::test
