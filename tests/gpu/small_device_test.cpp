#include <random>

#include "drawing.hpp"
#include "light_pass.hpp"

namespace sparkjit::test {
namespace {

/// Draws on a device that claims Vulkan's least range for a texel buffer, and on one that does not.
void expect_same_picture(const Stage& stage, const BlockSource& blocks, const View& view) {
  Renderer& roomy = shared_renderer(stage);
  roomy.draw(blocks, view);
  const Image expected = roomy.picture();
  EXPECT_GT(total_red(expected), 1000);

  const gpu::Instance instance(validated());
  gpu::Device device(instance, "");
  device.gpu.properties.limits.maxTexelBufferElements = 65'536;
  constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
  const gpu::RenderPass pass = gpu::make_render_pass(device, format, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  gpu::LightPass light(device.gpu, chosen_way());
  light.painter().set_stage(gpu::BakedStage(stage, device.gpu.stage_limits()));
  const gpu::Canvas canvas(device.gpu, {view.size[0], view.size[1]}, format);
  gpu::Frames frames(device);
  for (const bool is_first : {true, false}) {
    VkCommandBuffer commands = frames.begin();
    const DrawStatistics drawn = light.draw(frames, commands, blocks, view);
    canvas.target().begin(commands, {});
    light.develop(commands, pass, drawing::job_develop_8_bits);
    vkCmdEndRenderPass(commands);
    frames.submit();
    EXPECT_TRUE(canvas.read(frames).rgba == expected.rgba);
    EXPECT_GT(drawn.draws, roomy.statistics().draws);
    EXPECT_EQ(drawn.bytes_sent > 0, is_first);
  }
}

TEST(SmallDevice, DrawsTheFountain) {
  World world(Scene::load(SPARKJIT_SOURCE_DIR "/examples/fountain.toml"));
  for (int step = 0; step < 200; ++step) world.step();
  expect_same_picture(world.scene().stage(), gpu::blocks_of(world), View::of(world, {320, 180}));
}

TEST(SmallDevice, DrawsABlockWithAnArrayInEveryColumn) {
  Stage stage = square_stage();
  stage.size = {256, 256};
  stage.lists[0].blur = {Blur::even_followers(2), Blur::max_history};
  stage.looks = {{.size = {3, 1}, .faces_motion = true},
                 {.size = {2, 2}, .ramps = {.size = {{0, 1}, {255, 2}}}}};

  constexpr std::uint32_t lanes = BlockView::max_lanes - 37;
  std::mt19937_64 random(1);
  const auto numbers = [&]<typename Number>(Number least, int range, int parts = 1) {
    std::vector<Number> values(lanes);
    for (Number& value : values) value = least + static_cast<Number>(random() % (range * parts)) / parts;
    return values;
  };
  Blocks blocks;
  const auto floats = [&](float least, int range) { return blocks.floats(numbers(least, range, 64)); };
  BlockView& block = blocks.add(numbers(0.0F, 256), numbers(0.0F, 256));
  std::vector<std::uint64_t> live(BlockView::max_lanes / 64);
  std::ranges::generate(live, random);
  block.live = live.data();
  const std::vector<std::uint8_t> ticks = numbers(std::uint8_t{0}, 256);
  block.tick = {ticks.data(), 0, 1};
  block.frame = blocks.integers(numbers(-1, 9));
  block.look = blocks.integers(numbers(0, 2));
  for (ColumnView* column : {&block.xvel, &block.yvel, &block.angle, &block.scale}) *column = floats(-2, 4);
  block.tint = blocks.keep({floats(0, 1), floats(0, 1), floats(0, 1), floats(0, 1)});
  std::vector<ColumnView> past(2 * Blur::max_history);
  std::ranges::generate(past, [&] { return floats(0, 256); });
  block.past = past;
  expect_same_picture(stage, [&](std::size_t, const auto& visitor) { visitor(block); }, View::of(stage));
}

}  // namespace
}  // namespace sparkjit::test
