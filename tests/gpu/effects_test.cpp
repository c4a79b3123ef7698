#include "drawing.hpp"

namespace sparkjit::test {
namespace {

TEST(DrawnEffects, HaveTheirFramesTintsAndPlacesInTheOrder) {
  World world = world_after(R"(size = [40, 40]
list = [{ name = "back" }, { name = "front" }]
sprite = [{ lists = ["back"], shape = "square", size = 80, color = "blue" },
          { lists = ["front"], shape = "square", size = 4, xpos = 20, ypos = 24, color = "lime" }])",
                            0);
  Renderer& renderer = shared_renderer(world.stage());
  const View view = View::of(world);
  renderer.draw(world, view);
  // The renderer is not told of it.
  const EffectId bar = world.load_effect(SPARKJIT_SOURCE_DIR "/tests/gpu/bar.toml", {.above = "back"});
  world.play(bar, {.at = {20, 10}, .angle = 1.5707964F, .scale = 2, .tint = {1, 0, 0, 1}});
  world.step();
  renderer.draw(world, view);
  const Image picture = renderer.picture();
  // 4 wide and 20 high, from (18, 10), less the 16 pixels in front of it.
  EXPECT_NEAR(total_red(picture), 64, 0.5);
  EXPECT_THAT(pixel(picture, 19, 28), is_color(1, 0, 0));
  EXPECT_THAT(pixel(picture, 19, 23), is_color(0, 1, 0));
  EXPECT_THAT(pixel(picture, 25, 10), is_color(0, 0, 1));
}

}  // namespace
}  // namespace sparkjit::test
