#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "drawing.hpp"

namespace sparkjit::test {
namespace {

constexpr float quarter_turn = std::numbers::pi_v<float> / 2;

/// One sprite at (32, 32), with these further keys.
std::string single(std::string_view keys, std::string_view top = "") {
  return fmt::format(
      "size = [64, 64]\n{}\n[[list]]\nname = 'all'\n[[sprite]]\nlists = ['all']\nxpos = 32\nypos = 32\n{}",
      top, keys);
}

std::string square(std::string_view keys, std::string_view top = "") {
  return single(fmt::format("shape = 'square'\n{}", keys), top);
}

Image make_image(std::uint32_t width, std::uint32_t height, const std::function<Pixel(int x, int y)>& color) {
  Image image{width, height};
  for (std::uint32_t index = 0; index < width * height; ++index) {
    for (const int part : color(index % width, index / width)) image.rgba.push_back(part);
  }
  return image;
}

constexpr Pixel red_pixel{255, 0, 0, 255}, green_pixel{0, 255, 0, 255}, blue_pixel{0, 0, 255, 255},
    white_pixel{255, 255, 255, 255};

/// Four frames of 16 pixels in two rows: white, green, blue and red.
Stage sheet_stage() {
  Stage stage = square_stage();
  stage.images = {make_image(32, 32, [](int x, int y) {
    return std::array{white_pixel, green_pixel, blue_pixel, red_pixel}[y / 16 * 2 + x / 16];
  })};
  stage.looks = {{.shape = Shape::image, .frames = 4, .columns = 2}};
  return stage;
}

TEST(Shapes, HaveTheirAreas) {
  EXPECT_DOUBLE_EQ(total_red(draw(square(""))), 64);
  EXPECT_NEAR(total_red(draw(single("size = [20, 20]"))), std::numbers::pi * 100, 1);
  EXPECT_NEAR(total_red(draw(single("size = [20, 20]\nshape = 'glow'"))), std::numbers::pi * 100 / 4, 0.5);
}

TEST(Shapes, BetweenPixelsAndOverTheEdgeCoverTheirShare) {
  Blocks blocks;
  blocks.add({20.25F, -2, 300, NAN, INFINITY}, {20, 66, 20, 20, 20});
  const Image image = blocks.draw(square_stage());
  EXPECT_THAT(red(image, 16, 20), is_level(0.75));
  EXPECT_THAT(red(image, 24, 20), is_level(0.25));
  EXPECT_NEAR(total_red(image), 64 + 4, 0.1);
}

TEST(Shapes, SmallerThanAPixelKeepTheirLightAsTheyMove) {
  Stage stage = square_stage();
  stage.looks[0] = {.size = {1, 1}};
  for (const float place : {20.0F, 20.25F, 20.5F}) {
    Blocks blocks;
    blocks.add({place}, {place});
    EXPECT_NEAR(total_red(blocks.draw(stage)), std::numbers::pi / 4, 0.15);
  }
}

TEST(Blending, AlphaCoversAndAddBrightensInListOrder) {
  const Image image = draw(R"(size = [16, 8]
      background = "#004080"
      list = [{ name = "under" }, { name = "light", blend = "add" }]
      sprite = [{ lists = ["light"], shape = "square", xpos = 8, ypos = 4, color = "#80ff0080" },
                { lists = ["under"], shape = "square", xpos = 4, ypos = 4, color = "#ff000040" }])");
  const double under = 64 / 255.0, light = 128 / 255.0;
  EXPECT_THAT(pixel(image, 1, 4), is_color(under, under * (1 - under), light * (1 - under)));
  EXPECT_THAT(pixel(image, 10, 4), is_color(light * light, under + light, light));
  EXPECT_THAT(pixel(image, 6, 4),
              is_color(under + light * light, under * (1 - under) + light, light * (1 - under)));
}

TEST(Blending, HalfWhiteOnNothingIsWhiteWithNoDarkFringe) {
  const Image image = draw(single("color = '#ffffff80'\nsize = [21, 21]", "background = '#00000000'"));
  EXPECT_THAT(pixel(image, 32, 32), is_color(1, 1, 1, 0.5));
  int fringe = 0;
  for (int index = 0; index < 64 * 64; ++index) {
    const Pixel parts = pixel(image, index % 64, index / 64);
    if (parts[3] == 0) continue;
    ASSERT_THAT(parts, testing::ElementsAre(255, 255, 255, testing::_));
    fringe += parts[3] < 120 ? 1 : 0;
  }
  EXPECT_GT(fringe, 20);
}

TEST(Blending, LightAddedToNothingCanBeSeen) {
  Stage stage = square_stage();
  stage.background = {0, 0, 0, 0};
  stage.lists[0].blend = Blend::add;
  stage.looks[0].color = {0.5F, 0.5F, 0, 1};
  Blocks blocks;
  blocks.add({32}, {32});
  EXPECT_THAT(pixel(blocks.draw(stage), 32, 32), is_color(1, 1, 0, 0.5));
}

TEST(Order, SurvivorsOfAHeapKeepTheirPlaces) {
  // Three layers in one place. All but the first and last sprite of each die in the first step.
  std::string rows;
  for (const char* color : {"#ff000080", "#00ff0080", "#0000ff80"}) {
    for (int index = 0; index < 40; ++index)
      rows += fmt::format("{{ color = '{}', xvel = {} }},", color, index % 39);
  }
  const std::string scene = square(fmt::format("program = \"beq xvel, 0\\ndestroy\"\nrows = [{}]", rows));
  const double clear = std::pow(127 / 255.0, 2), layer = 1 - clear;
  for (const int steps : {1, 40}) {
    EXPECT_THAT(pixel(draw(scene, steps), 32, 32), is_color(layer * clear * clear, layer * clear, layer));
  }
}

TEST(Pose, OriginRotationAndTurnPerTickMoveThePictureAboutItsPlace) {
  const std::string arm = "size = [20, 4]\norigin = [0, 0.5]\n";
  EXPECT_THAT(red_centroid(draw(square(arm))), is_place(42, 32));
  EXPECT_THAT(red_centroid(draw(square(arm + "rotation = 90"))), is_place(32, 42));
  EXPECT_THAT(red_centroid(draw(square(arm + "rotation_per_tick = -10\ntick = 3"))),
              is_place(32 + 5 * std::sqrt(3), 27));
  EXPECT_THAT(red_centroid(draw(square(arm + "face_motion = true\nxvel = -3\nyvel = 4"))), is_place(26, 40));
  EXPECT_THAT(red_centroid(draw(square(arm + "face_motion = true"))), is_place(42, 32));
}

TEST(Pose, KeepsItsHeadingAsItComesToRest) {
  const std::string bar =
      "shape = 'square'\nsize = [20, 2]\norigin = [0, 0.5]\nface_motion = true\nxpos = 32\nypos = 32\n";
  // Each ends up where it began, less a little, and last moved along (-3, 4).
  for (const char* keys : {"xvel = -0.003\nyvel = 0.004\ndrag = 30\nmotion = ''", "xvel = -3e30\nyvel = 4e30",
                           "xvel = -3\nyvel = 4\nmotion = '(set! xvel 0) (set! yvel 0)'",
                           "xvel = -3\nyvel = 4\nprogram = \"set xvel 0\\nset yvel 0\""}) {
    for (const BackendKind backend : {BackendKind::jit, BackendKind::interpreter}) {
      World world(
          Scene::parse("size = [64, 64]\nlist = [{ name = 'a' }]\n[[sprite]]\nlists = ['a']\n" + bar + keys),
          {.backend = backend});
      for (int step = 0; step < 700; ++step) world.step();
      EXPECT_THAT(red_centroid(draw(World::restore(world.scene(), world.save()), View::of(world))),
                  is_place(26, 40))
          << keys;
    }
  }
}

TEST(Pose, ANewbornIsNotShownBeforeItsProgramHasFadedIt) {
  World world(Scene::parse(R"x(size = [64, 64]
list = [{ name = "made" }, { name = "makers" }]
sprite = [{ name = "p", xpos = 32, ypos = 32, shape = "square", motion = "(set! alpha 0.2)" },
          { lists = ["makers"], frame = -1, motion = "(spawn p :into made)" }])x"));
  world.step();
  EXPECT_EQ(pixel(draw(world, View::of(world)), 32, 32)[0], 0);
  world.step();
  EXPECT_NEAR(pixel(draw(world, View::of(world)), 32, 32)[0], 51, 1);
}

TEST(Pose, TurnsEvenlyWithEachTickAfterAMonth) {
  Stage stage = square_stage();
  // The rates are exact as floats, so the product below is exact as a double.
  for (const float rate : {0.109375F, -7.5F, 0x1p-26F}) {
    stage.looks[0] = {
        .shape = Shape::square, .size = {30, 4}, .origin = {0, 0.5F}, .rotation_per_tick = rate};
    for (const int tick : {155'520'000, 155'520'001, 155'520'002, 155'520'003, INT32_MAX, -155'520'001}) {
      Blocks blocks;
      blocks.add({32}, {32}).tick = blocks.integers({tick});
      const double angle = static_cast<double>(rate) * tick;
      EXPECT_THAT(red_centroid(blocks.draw(stage)),
                  is_place(32 + 15 * std::cos(angle), 32 + 15 * std::sin(angle), 0.15))
          << rate << " at " << tick;
    }
  }
}

TEST(Pose, AngleScaleAndTintComeFromColumns) {
  Stage stage = square_stage();
  stage.looks[0] = {.shape = Shape::square, .size = {8, 2}, .origin = {0, 0}, .color = {0, 0, 0, 1}};
  Blocks blocks;
  BlockView& block = blocks.add({10, 40}, {10, 40});
  block.angle = blocks.floats({quarter_turn, 0});
  block.scale = blocks.floats({2, -1});
  block.tint =
      blocks.keep({Blocks::shared(1), blocks.floats({0.5F, 0}), Blocks::shared(7), blocks.floats({1, 0.5F})});
  const Image image = blocks.draw(stage);
  EXPECT_THAT(pixel(image, 6, 25), is_color(1, 0.5, 1));
  EXPECT_THAT(pixel(image, 32, 38), is_color(0.5, 0, 0.5));
  EXPECT_NEAR(total_red(image), 64 + 8, 0.2);
}

TEST(Pose, AMotionProgramMovesTurnsScalesAndTints) {
  const std::string scene = square(R"toml(size = [10, 2]
      origin = [0, 0.5]
      color = "#ff8000"
      xvel = -615
      motion = "(set! angle 90deg) (set! scale 2) (set! blue 1) (set! alpha 0.5)")toml");
  for (const BackendKind backend : {BackendKind::jit, BackendKind::interpreter}) {
    const World world = world_after(scene, 1, {.backend = backend});
    const Image image = draw(world, View::of(world));
    EXPECT_THAT(pixel(image, 21, 50), is_color(0.5, 0.25, 0.5));
    EXPECT_THAT(red_centroid(image), is_place(21.75, 42));
  }
}

TEST(Ramps, FollowTheTickOfAnAssemblyProgram) {
  const std::string scene = square(R"(program = "eoc"
      color = "#ffff80"
      ramp.color = [[2, "#ff0000"], [10, "#00ffff"]]
      ramp.opacity = [[4, 1], [8, 0.5]]
      ramp.size = [[0, 1], [4, 2], [12, 0.5]])");
  const auto expect = [&](int tick, double side, double share, double opacity) {
    const Image image = draw(scene, tick);
    EXPECT_THAT(pixel(image, 32, 32),
                is_color((1 - share) * opacity, share * opacity, share * opacity * 128 / 255));
    EXPECT_NE(pixel(image, 32 + side / 2 - 1, 32), pixel(image, 0, 0));
    EXPECT_EQ(pixel(image, 32 + side / 2, 32), pixel(image, 0, 0));
  };
  expect(0, 8, 0, 1);
  expect(4, 16, 0.25, 1);
  expect(8, 10, 0.75, 0.5);
  expect(30, 4, 1, 0.5);
}

TEST(Ramps, MayLastMillionsOfTicksAndReadNarrowColumns) {
  Stage stage = square_stage();
  stage.looks[0].ramps.opacity = {{0, 0}, {4'000'000, 1}};
  stage.looks.push_back({.shape = Shape::square, .ramps = {.opacity = {{1000, 0}, {1200, 1}}}});
  Blocks blocks;
  blocks.add({4}, {4}).tick = {.base = 3'000'000};
  const std::array<std::uint8_t, 5> ages{0, 50, 100, 150, 255};
  BlockView& block = blocks.add({4, 14, 24, 34, 44}, {20, 20, 20, 20, 20});
  block.look = {.base = 1};
  block.tick = {ages.data(), 1000, 1};
  const Image image = blocks.draw(stage);
  EXPECT_THAT(red(image, 4, 4), is_level(0.75));
  for (int lane = 0; lane < 5; ++lane) EXPECT_THAT(red(image, 4 + 10 * lane, 20), is_level(lane / 4.0));
}

TEST(Ramps, ChangeWithEachTickAfterAMonth) {
  for (const int first : {155'520'003, -155'520'003}) {
    Stage stage = square_stage();
    stage.looks[0].ramps.opacity = {{first, 0.2F}, {first + 4, 1}};
    Blocks blocks;
    blocks.add({4, 14, 24, 34, 44, 54}, {4, 4, 4, 4, 4, 4}).tick =
        blocks.integers({INT32_MIN, first + 1, first + 2, first + 3, first + 4, INT32_MAX});
    const Image image = blocks.draw(stage);
    for (int lane = 0; lane < 6; ++lane)
      EXPECT_THAT(red(image, 4 + 10 * lane, 4), is_level(std::min(0.2 + 0.2 * lane, 1.0))) << first;
  }
}

TEST(Sheets, ShowTheFrameAndHideANegativeOneAndTheDead) {
  Blocks blocks;
  BlockView& block = blocks.add({4, 14, 24, 34, 44, 54}, {4, 4, 4, 4, 4, 4});
  block.frame = blocks.integers({0, 1, 2, 3, -1, 0});
  const std::uint64_t live = 0b011111;
  block.live = &live;
  blocks.add({4}, {30}).frame = {.base = static_cast<std::uint32_t>(-2)};
  const Image image = blocks.draw(sheet_stage());
  EXPECT_EQ(pixel(image, 4, 4), white_pixel);
  EXPECT_EQ(pixel(image, 14, 4), green_pixel);
  EXPECT_EQ(pixel(image, 24, 4), blue_pixel);
  EXPECT_EQ(pixel(image, 34, 4), red_pixel);
  EXPECT_DOUBLE_EQ(total_red(image), 128);
}

TEST(Sheets, TheLastFrameScaledAndTurnedShowsNoNeighbour) {
  for (const Filter filter : {Filter::smooth, Filter::nearest}) {
    for (const float scale : {0.3F, 1.1F, 5.3F}) {
      Stage stage = sheet_stage();
      stage.looks[0].filter = filter;
      Blocks blocks;
      BlockView& block = blocks.add({32.3F}, {31.6F});
      block.frame = {.base = 3};
      block.angle = Blocks::shared(0.6F);
      block.scale = Blocks::shared(scale);
      const Image image = blocks.draw(stage);
      EXPECT_NEAR(total_red(image), 64 * scale * scale, 1 + 3 * scale);
      for (int index = 0; index < 64 * 64; ++index) {
        ASSERT_THAT(pixel(image, index % 64, index / 64), testing::ElementsAre(testing::_, 0, 0, 255));
      }
    }
  }
}

Image draw_picture(Image picture, Look look) {
  Stage stage = square_stage();
  look.shape = Shape::image;
  stage.images = {std::move(picture)};
  stage.looks = {std::move(look)};
  Blocks blocks;
  blocks.add({32}, {32});
  return blocks.draw(stage);
}

TEST(Filters, NearestKeepsTexelsAndSmoothBlendsThem) {
  const Image pair = make_image(2, 1, [](int x, int) { return x == 0 ? blue_pixel : red_pixel; });
  const Image nearest = draw_picture(pair, {.size = {20, 10}, .filter = Filter::nearest});
  const Image smooth = draw_picture(pair, {.size = {20, 10}});
  for (int x = 22; x < 42; ++x) {
    EXPECT_EQ(pixel(nearest, x, 32), x < 32 ? blue_pixel : red_pixel);
    EXPECT_NEAR(red(smooth, x, 32), 255 * std::clamp((x + 0.5 - 27) / 10, 0.0, 1.0), 2);
  }
}

TEST(Filters, AnImageAtItsOwnSizeIsCopiedExactly) {
  const Image noise =
      make_image(10, 6, [](int x, int y) { return Pixel{x * 97 % 256, y * 53 % 256, x * y, 255}; });
  for (const Filter filter : {Filter::smooth, Filter::nearest}) {
    const Image image = draw_picture(noise, {.size = {10, 6}, .filter = filter});
    for (int index = 0; index < 60; ++index) {
      ASSERT_EQ(pixel(image, 27 + index % 10, 29 + index / 10), pixel(noise, index % 10, index / 10));
    }
  }
}

TEST(Filters, AShrunkImageIsAveragedAndClearTexelsLendNoColour) {
  const Image stripes =
      make_image(64, 64, [](int x, int) { return x % 8 == 0 ? red_pixel : Pixel{0, 255, 0, 0}; });
  EXPECT_THAT(pixel(draw_picture(stripes, {}), 33, 32), is_color(0.125, 0, 0));
}

TEST(Looks, ManyImagesAndShapesShareOneDraw) {
  Stage stage = square_stage();
  stage.looks = {{}, {.shape = Shape::square, .color = {0, 1, 0, 1}}};
  std::vector<float> places{4, 12};
  std::vector<std::int32_t> looks{0, 1};
  for (std::uint32_t index = 0; index < 5; ++index) {
    stage.images.push_back(make_image(
        3 + index * 20, 5, [=](int, int) { return Pixel{static_cast<int>(index) * 51, 0, 255, 255}; }));
    stage.looks.push_back({.shape = Shape::image, .image = index});
    places.push_back(20 + 8 * index);
    looks.push_back(2 + index);
  }
  Blocks blocks;
  blocks.add(places, places).look = blocks.integers(looks);
  Renderer& renderer = shared_renderer(stage);
  const Image image = blocks.draw(renderer, View::of(stage));
  EXPECT_EQ(renderer.statistics().draws, 1);
  EXPECT_EQ(pixel(image, 4, 4), white_pixel);
  EXPECT_EQ(red(image, 0, 0), 0);
  EXPECT_EQ(pixel(image, 8, 8), green_pixel);
  for (int index = 0; index < 5; ++index)
    EXPECT_THAT(pixel(image, 20 + 8 * index, 20 + 8 * index), is_color(index / 5.0, 0, 1));
}

TEST(Camera, MovesZoomsAndTurns) {
  const World world = world_after(square("", "camera = { center = [22, 32], zoom = 2, rotation = 90 }"), 0);
  const View view = View::of(world);
  const Image image = draw(world, view);
  EXPECT_THAT(red_centroid(image), is_place(32, 12));
  EXPECT_NEAR(total_red(image), 256, 0.5);
  EXPECT_THAT(view.to_world({32, 12}),
              testing::ElementsAre(testing::FloatNear(32, 1e-4), testing::FloatNear(32, 1e-4)));
}

TEST(Camera, FollowsANamedSpriteAndFitsAnotherSize) {
  const World world =
      world_after(square("name = 'Ship'\nprogram = 'add xpos, 500'", "camera.follow = 'ship'"), 3);
  const Image image = draw(world, View::of(world, {200, 128}));
  EXPECT_THAT(red_centroid(image), is_place(100, 64));
  EXPECT_DOUBLE_EQ(total_red(image), 256);
}

TEST(DrawingKeys, WrongOnesAreNamedWithTheirPlace) {
  const auto list = [](std::string_view blur) {
    return fmt::format("[[list]]\nname = 'a'\nblur = {}", blur);
  };
  for (const auto& [scene, message] : std::vector<std::pair<std::string, std::string>>{
           {list("{ followers = 33 }"), "scene.toml:3:22: 'followers' must be a whole number from 1 to 32"},
           {list("{ followers = [[0.2, 2]] }"), "a number from 0 to 1"},
           {list("{ followers = [] }"), "1 to 32 pairs"},
           {list("{ history = 17 }"), "from 1 to 16"},
           {list("{ followers = 2, shutter = 1 }"), "not both"},
           {list("'shuter'"), "shutter"},
           {single("ramp.size = [[5, 1], [5, 2]]"), "must rise"},
           {single("ramp.colour = []"), "color"},
           {single("columns = 2"), "'columns' needs"},
           {single("", "camera.follow = 'nobody'"), "nobody"},
           {single("", "camera.zoom = 0"), "'zoom' must be"}}) {
    EXPECT_THAT([&text = scene] { Scene::parse(text); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(message)))
        << scene;
  }
}

}  // namespace
}  // namespace sparkjit::test
