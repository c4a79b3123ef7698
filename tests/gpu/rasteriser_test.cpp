#include "sparkjit/rasteriser.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>

#include <cmath>

#include "drawing.hpp"

namespace sparkjit::test {
namespace {

Image rasterise(const World& world, unsigned threads) {
  Image picture;
  Rasteriser(world.stage(), {threads}).draw(world, View::of(world), picture);
  return picture;
}

TEST(Rasteriser, GivesOnePictureAtAnyThreadCountOverManyRounds) {
  const tbb::global_control allow_more_than_the_cores(tbb::global_control::max_allowed_parallelism, 5);
  for (const char* top : {"", "post.bloom = {}"}) {
    const World world = world_after(fmt::format(R"(size = [200, 150]
        {}
        list = [{{ name = "a", blend = "add", blur = "followers" }}, {{ name = "b" }}]
        sprite = [{{ lists = ["a"], count = 70_000, size = 2, alpha = 0.1, spread = {{ xpos = 200, ypos = 150, xvel = 99 }}, motion = "" }},
                  {{ lists = ["b"], count = 20_000, size = 3, spread = {{ xpos = 200, ypos = 150, red = 1 }} }}])",
                                                top),
                                    1);
    const Image alone = rasterise(world, 1);
    EXPECT_GT(total_red(alone), 1000);
    for (const unsigned threads : {2, 5})
      EXPECT_TRUE(rasterise(world, threads).rgba == alone.rgba) << threads;
  }
}

TEST(Rasteriser, KeepsTheOrderOfSpritesThatFillItsBinsEarly) {
  // Each is a thin diagonal, and so is in the bin of every tile. Every 2,000 are another colour.
  Stage stage{.size = {1280, 720}, .lists = {{}}};
  Blocks blocks;
  std::array<double, 3> expected{};
  for (std::uint32_t layer = 0; layer < 5; ++layer) {
    const std::array<float, 3> color{layer % 2 * 1.0F, layer / 4.0F, layer == 1 ? 1.0F : 0.0F};
    stage.looks.push_back({.shape = Shape::square,
                           .size = {2000, 3},
                           .color = {color[0], color[1], color[2], 0.0002F},
                           .rotation = 0.5F});
    blocks.add(std::vector(2000, 640.0F), std::vector(2000, 360.0F)).look = {.base = layer};
    for (int part = 0; part < 3; ++part)
      expected[part] = std::lerp(color[part], expected[part], std::pow(1 - 0.0002, 2000));
  }
  Image picture;
  Rasteriser(stage).draw(blocks.source(), View::of(stage), picture);
  EXPECT_THAT(pixel(picture, 640, 360), is_color(expected[0], expected[1], expected[2]));
}

TEST(Rasteriser, WritesOnlyItsRowsAndCanLeaveThemPremultiplied) {
  Stage stage{.size = {5, 3}, .background = {1, 0, 0, 0.2F}};
  std::vector<std::uint8_t> bytes(3 * 24, 7);
  Rasteriser(stage).draw(Blocks().source(), View::of(stage), Pixels{bytes.data(), 24, 8, true});
  for (std::size_t at = 0; at < bytes.size(); ++at)
    EXPECT_EQ(bytes[at], at % 24 >= 20 ? 7 : at % 4 % 3 == 0 ? 51 : 0) << at;
}

TEST(Rasteriser, RefusesWhatItCannotFill) {
  const Stage stage = square_stage();
  Rasteriser rasteriser(stage);
  std::uint8_t byte = 0;
  const auto expect_refusal = [&](const View& view, const Pixels& pixels, const char* reason) {
    EXPECT_THAT([&] { rasteriser.draw(Blocks().source(), view, pixels); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(reason)));
  };
  expect_refusal({.size = {16385, 1}}, {&byte}, "sides of 1 to 16384");
  expect_refusal({.size = {0, 1}}, {&byte}, "0 by 1");
  expect_refusal(View::of(stage), {&byte, 255}, "less than a row");
  expect_refusal(View::of(stage), {&byte, 0, 12}, "8 or 16");
  expect_refusal(View::of(stage), {}, "null");
}

}  // namespace
}  // namespace sparkjit::test
