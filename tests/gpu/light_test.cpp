#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "drawing.hpp"

namespace sparkjit::test {
namespace {

/// A square over the middle of the picture in each list. A list is its blend, and its sprite's keys.
std::string layers(std::string_view top, const std::vector<std::pair<std::string, std::string>>& lists) {
  std::string scene = fmt::format("size = [16, 16]\n{}\n", top);
  for (std::size_t n = 0; n < lists.size(); ++n) {
    scene += fmt::format(
        "[[list]]\nname = 'l{0}'\nblend = '{1}'\n[[sprite]]\nlists = ['l{0}']\nshape = 'square'\nxpos = "
        "8\nypos = 8\n{2}\n",
        n, lists[n].first, lists[n].second);
  }
  return scene;
}

Pixel middle(std::string_view top, const std::vector<std::pair<std::string, std::string>>& lists) {
  return pixel(draw(layers(top, lists)), 8, 8);
}

TEST(Light, CountsHoweverFaintItIs) {
  EXPECT_EQ(middle("", {{"add", "count = 1000\nalpha = 0.0015"}}), (Pixel{255, 255, 255, 255}));
  EXPECT_EQ(middle("", {{"add", "count = 100\nalpha = 0.004\ngreen = 0.4\nblue = 0.2"}}),
            (Pixel{102, 41, 20, 255}));
  EXPECT_EQ(middle("", {{"add", "count = 40000\nalpha = 1e-5\nsize = 2"}})[0], 102);
  EXPECT_THAT(middle("", {{"alpha", "count = 1000\nalpha = 0.001"}})[0], is_level(1 - std::pow(0.999, 1000)));
}

TEST(Light, IsClampedAfterEachListUnlessThereIsPost) {
  const std::vector<std::pair<std::string, std::string>> lists{{"add", "count = 3"},
                                                               {"alpha", "color = 'black'\nalpha = 0.75"}};
  EXPECT_THAT(middle("", lists)[0], is_level(0.25));
  EXPECT_THAT(middle("post = {}", lists)[0], is_level(0.75));
}

TEST(Light, ColoursPassOneWithPost) {
  const std::vector<std::pair<std::string, std::string>> lists{
      {"alpha", "red = 3\ngreen = -1\nalpha = 0.25"}};
  EXPECT_THAT(middle("", lists), is_color(0.25, 0, 0.25));
  EXPECT_THAT(middle("post = {}", lists), is_color(0.75, 0, 0.25));
}

TEST(Light, SumsFarPastOneDoNotWrap) {
  EXPECT_THAT(middle("post.exposure = 1e-5", {{"add", "count = 2000\nred = 40\ngreen = 7"}}),
              is_color(0.8, 0.14, 0.02));
}

TEST(Light, MultiplyDarkensAndScreenLightens) {
  const std::string color = "red = 0.5\ngreen = 0\nblue = 1\n", top = "background = '#cc6633'";
  EXPECT_THAT(middle(top, {{"multiply", color}}), is_color(0.4, 0, 0.2));
  EXPECT_THAT(middle(top, {{"multiply", color + "alpha = 0.5"}}), is_color(0.6, 0.2, 0.2));
  EXPECT_THAT(middle(top + "\npost = {}", {{"multiply", "count = 20\nred = 60000"}}),
              is_color(0.8, 0.4, 0.2));
  EXPECT_THAT(middle(top, {{"screen", color}}), is_color(0.9, 0.4, 1));
  EXPECT_THAT(middle(top, {{"screen", color + "alpha = 0.5"}}), is_color(0.85, 0.4, 0.6));
  EXPECT_THAT(pixel(draw(layers(top, {{"multiply", color}, {"screen", color}})), 1, 1),
              is_color(0.8, 0.4, 0.2));
}

TEST(Light, ScreenClampsBothItsInputsAndLeavesTheRest) {
  const Image image =
      draw(layers("post.exposure = 0.2", {{"alpha", "red = 4\ngreen = 0.5\nblue = 0\nsize = 16"},
                                          {"screen", "red = 0.5\ngreen = 9\nblue = 9\nalpha = 0.5"}}));
  EXPECT_THAT(pixel(image, 8, 8), is_color(0.2, 0.15, 0.1));
  EXPECT_THAT(pixel(image, 1, 1), is_color(0.8, 0.1, 0));
}

TEST(Post, ExposesAndThenMapsTones) {
  const std::vector<std::pair<std::string, std::string>> lists{{"add", "red = 2\ngreen = 0.5\nblue = 0.1"}};
  EXPECT_THAT(middle("post.exposure = 1.5", lists), is_color(1, 0.75, 0.15));
  EXPECT_THAT(middle("post = { exposure = 2, tonemap = 'Reinhard' }", lists), is_color(0.8, 0.5, 1.0 / 6));
  EXPECT_THAT(middle("post = { exposure = 2, tonemap = 'aces' }", lists),
              is_color(40.28 / 41.38, 2.54 / 3.16, 0.1064 / 0.3552));
}

TEST(Post, BloomSpreadsTheLightOverItsThresholdAsFarAsItsRadius) {
  for (const int radius : {9, 24, 40}) {
    const auto picture = [&](double red) {
      return draw(fmt::format(R"(size = [128, 128]
          post.bloom = {{ radius = {}, strength = 0.5, threshold = 1 }}
          list = [{{ name = "a" }}]
          sprite = [{{ lists = ["a"], shape = "square", size = 2, xpos = 61, ypos = 67, red = {} }}])",
                              radius, red));
    };
    EXPECT_DOUBLE_EQ(total_red(picture(1)), 4);
    const double over = radius * radius / 4.0;
    const Image image = picture(1 + over);
    // The four pixels of the square are clamped, and so lose the bloom's peak, which is (35/32)^2 / radius^2
    // of it.
    const double spread = 4 * over * 0.5, peak = spread * 1.196 / (radius * radius);
    EXPECT_NEAR(total_red(image), 4 + spread - 4 * peak, spread * 0.02) << radius;
    EXPECT_GT(red(image, 61 + radius / 2, 67), 30);
    EXPECT_EQ(red(image, 63 + radius * 7 / 6, 67), 0);
    EXPECT_EQ(pixel(image, 64, 67)[1], 0) << "green is not over the threshold";
  }
}

TEST(Post, BloomScalesWithThePicture) {
  const World world = world_after(R"(size = [64, 64]
      post.bloom = { radius = 12, strength = 1, threshold = 0 }
      list = [{ name = "a" }]
      sprite = [{ lists = ["a"], shape = "square", size = 8, xpos = 32, ypos = 32 }])",
                                  0);
  EXPECT_NEAR(red(draw(world, View::of(world, {192, 192})), 3 * 39 + 1, 97),
              red(draw(world, View::of(world)), 39, 32), 4);
}

TEST(Depth, SixteenBitsKeepWhatEightLose) {
  DeviceOptions options = chosen_way();
  options.depth = 16;
  const World world = world_after(
      layers("background = '#00000000'", {{"alpha", "red = 0.001\ngreen = 0.5\nalpha = 0.25"}}), 0);
  Renderer renderer(world.stage(), options);
  renderer.draw(world, View::of(world));
  const Image image = renderer.picture();
  ASSERT_EQ(image.rgba.size(), 16 * 16 * 8);
  std::array<std::uint16_t, 4> parts{};
  std::memcpy(parts.data(), &image.rgba[8 * (16 * 7 + 9)], sizeof parts);
  EXPECT_EQ(parts, (std::array<std::uint16_t, 4>{66, 32768, 65535, 16384}));
}

std::string followed_ship(std::string_view blur, std::string_view ship_lists) {
  return fmt::format(R"(size = [160, 64]
      camera.follow = "ship"
      list = [{{ name = "a", blur = {} }}, {{ name = "plain" }}]
      each_step = [{{ single = "ship" }}]
      sprite = [{{ name = "ship", lists = {}, xvel = 1200, shape = "square", motion = "" }},
                {{ lists = ["a"], xpos = 200, ypos = 20, shape = "square" }}])",
                     blur, ship_lists);
}

TEST(CameraBlur, WhatIsFollowedIsSharpAndTheSceneryStreaks) {
  for (const char* lists : {"['a']", "['plain']", "[]"}) {
    for (const BackendKind backend : {BackendKind::jit, BackendKind::interpreter}) {
      const World first = world_after(followed_ship("'shutter'", lists), 10, {.backend = backend});
      const World world = World::restore(first.scene(), first.save());
      const Image image = draw(world, View::of(world));
      for (int x = 60; x < 100; ++x)
        EXPECT_EQ(red(image, x, 32), x >= 76 && x < 84 && lists[1] != ']' ? 255 : 0) << lists << x;
      // The post has gone 20 pixels to the left, and is on a pixel of its way for 8 of them.
      EXPECT_THAT(red(image, 90, 52), is_level(0.4)) << lists;
      EXPECT_EQ(red(image, 70, 52), 0);
    }
  }
}

TEST(CameraBlur, TrailsGoByTheCamerasWholePast) {
  const Image image = draw(followed_ship("{ followers = [[-0.5, 0.5]], history = 3 }", "['plain']"), 10);
  EXPECT_THAT(red(image, 120, 52), is_level(0.5));
  EXPECT_NEAR(total_red(image), 64 * 2.5, 1);
}

TEST(CameraBlur, AHostsOwnCameraGoesOnAtItsLastPace) {
  const World world = world_after(followed_ship("{ followers = [[-0.5, 0.5]], history = 3 }", "[]"), 10);
  View view = View::of(world);
  view.moves = {{0, 15}};
  view.center[1] += 30;
  EXPECT_THAT(red(draw(world, view), 80, 52), is_level(0.5));
}

TEST(CameraBlur, WhatIsFollowedStaysPutBetweenSteps) {
  const World world = world_after(followed_ship("'shutter'", "['plain']"), 10);
  View view = View::of(world);
  view.blur = false;
  view.lag = 0.5;
  const Image image = draw(world, view);
  for (int x = 60; x < 100; ++x) EXPECT_EQ(red(image, x, 32), x >= 76 && x < 84 ? 255 : 0) << x;
}

TEST(Views, ABadOneIsRefusedAndTheNextIsDrawn) {
  const World world = world_after(followed_ship("'shutter'", "['plain']"), 10);
  Renderer renderer(world.stage(), chosen_way());
  for (float View::* const part : {&View::zoom, &View::rotation, &View::lag}) {
    View view = View::of(world);
    view.*part = NAN;
    EXPECT_THROW(renderer.draw(world, view), Error);
  }
  renderer.draw(world, View::of(world));
  EXPECT_EQ(red(renderer.picture(), 80, 32), 255);
}

TEST(OddSprites, AreHarmless) {
  for (const Shape shape : {Shape::dot, Shape::image}) {
    for (const Blur& blur : {Blur{}, Blur{Blur::even_followers(4), 2}, Blur{.history = 1, .shutter = 1}}) {
      Stage stage = square_stage();
      stage.images = {{1, 1, {0, 255, 0, 255}}};
      stage.looks.push_back({.shape = shape, .rotation_per_tick = 1, .ramps = {.size = {{0, 1}, {9, 2}}}});
      stage.lists[0] = {.blend = Blend::add, .blur = blur};
      stage.post = {.tonemap = Tonemap::reinhard, .bloom = Bloom{.threshold = 1e9}};
      // Each odd value stands in each column in turn. None of these sprites has any red.
      std::array<std::vector<float>, 10> columns;
      for (const float odd : {NAN, INFINITY, -INFINITY, 3e38F, -1e17F, 1e9F, 1e-40F}) {
        for (std::size_t which = 0; which < columns.size(); ++which) {
          for (std::size_t n = 0; n < columns.size(); ++n)
            columns[n].push_back(n == which ? odd : n < 4 ? 20 : 1);
        }
      }
      Blocks blocks;
      BlockView& block = blocks.add(columns[0], columns[1]);
      block.look = {.base = 1};
      const ColumnView past_x = blocks.floats(columns[2]), past_y = blocks.floats(columns[3]);
      block.past = blocks.keep({past_x, past_y, past_x, past_y});
      block.angle = blocks.floats(columns[4]);
      block.scale = blocks.floats(columns[5]);
      block.tint = blocks.keep({Blocks::shared(0), blocks.floats(columns[6]), blocks.floats(columns[7]),
                                blocks.floats(columns[8])});
      blocks.add({22}, {22});
      const Image image = blocks.draw(stage);
      EXPECT_NEAR(total_red(image), 32, 0.2);
      EXPECT_GT(pixel(image, 20, 20)[1], 240);
    }
  }
}

}  // namespace
}  // namespace sparkjit::test
