#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "drawing.hpp"

namespace sparkjit::test {
namespace {

/// A white square of 8 pixels that stands at (100, 20) after one step.
std::string runner(std::string_view blur, int xvel = 25, std::string_view top = "",
                   std::string_view sprite = "") {
  return fmt::format(R"(size = [200, 40]
      {}
      list = [{{ name = "all", blur = {} }}]
      [[sprite]]
      lists = ["all"]
      shape = "square"
      xpos = {}
      ypos = 20
      xvel = {}
      program = "add xpos, xvel"
      {})",
                     top, blur, 100 - xvel, xvel, sprite);
}

/// Row 20 holds squares with these middles and opacities, and nothing else.
void expect_squares(const Image& image, const std::map<int, double>& squares) {
  for (int x = 0; x < static_cast<int>(image.width); ++x) {
    double expected = 0;
    for (const auto& [middle, opacity] : squares) {
      if (x >= middle - 4 && x < middle + 4) expected += (1 - expected) * opacity;
    }
    ASSERT_THAT(red(image, x, 20), is_level(expected)) << "at x = " << x;
  }
}

const std::map<int, double> classic{{60, 0.2}, {80, 0.5}, {100, 1}, {120, 0.5}, {140, 0.2}};

TEST(Followers, StandTwentyAndFortyPixelsToEachSideOnBothBackEnds) {
  for (const BackendKind backend : {BackendKind::jit, BackendKind::interpreter}) {
    const World world = world_after(runner(R"("followers")"), 1, {.backend = backend});
    const Image image = draw(world, View::of(world));
    expect_squares(image, classic);
    EXPECT_NEAR(total_red(image), 64 * 2.4, 1);
  }
}

TEST(Followers, DependOnSpeedAndNotOnRate) {
  expect_squares(draw(runner(R"("followers")", 50, "rate = 30"), 1), classic);
}

TEST(Followers, FourEvenOnesAreTheClassicBlur) {
  expect_squares(draw(runner("{ followers = 4 }"), 1), classic);
}

TEST(Followers, EightEvenOnesShareTheLight) {
  expect_squares(draw(runner("{ followers = 8 }"), 1), {{60, 0.1},
                                                        {70, 0.175},
                                                        {80, 0.25},
                                                        {90, 0.325},
                                                        {100, 1},
                                                        {110, 0.325},
                                                        {120, 0.25},
                                                        {130, 0.175},
                                                        {140, 0.1}});
}

TEST(Followers, TakeTheirOwnOffsetsAndOpacitiesAndOverlap) {
  expect_squares(draw(runner("{ followers = [[-0.9, 0.25], [-0.86, 0.5], [0.1, 0.75]] }"), 1),
                 {{10, 0.25}, {14, 0.5}, {100, 1}, {110, 0.75}});
}

TEST(Followers, ThirtyTwoAreAllDrawn) {
  const Image image = draw(runner("{ followers = 32 }", 50, "", "size = [2, 2]"), 1);
  for (int rank = 1; rank <= 16; ++rank) {
    for (const int side : {-5, 5})
      EXPECT_THAT(red(image, 100 + side * rank, 20), is_level((0.8 - 0.6 * rank / 16) / 8));
  }
}

TEST(Followers, UseTheRealMoveAndNotTheVelocity) {
  std::string scene = runner(R"("followers")");
  scene.replace(scene.find("add xpos, xvel"), 14, R"(add xpos, 25\nset xvel, -3)");
  expect_squares(draw(scene, 1), classic);
}

TEST(Followers, CopyTheLeadersTurnAndScale) {
  Stage stage = square_stage();
  stage.looks[0].size = {8, 1};
  stage.lists[0].blur = {{{-0.5F, 0.5F}}, 1};
  Blocks blocks;
  BlockView& block = blocks.add({50}, {32});
  block.past = blocks.keep({Blocks::shared(35), Blocks::shared(32)});
  block.angle = blocks.floats({std::numbers::pi_v<float> / 2});
  block.scale = blocks.floats({2});
  const Image image = blocks.draw(stage);
  EXPECT_THAT(red(image, 20, 39), is_level(0.5));
  EXPECT_THAT(red(image, 21, 32), is_level(0));
  EXPECT_NEAR(total_red(image), 32 * 1.5, 0.3);
}

TEST(Blur, AtRestEveryKindLooksUnblurred) {
  const auto resting = [](std::string_view blur) {
    return draw(runner(blur, 0, "", R"(color = "#ffffff80")"), 3).rgba;
  };
  const auto plain = resting(R"("none")");
  for (const char* blur :
       {R"("followers")", "{ followers = [[0, 1], [1, 1]] }", "{ history = 4 }", R"("shutter")"}) {
    EXPECT_EQ(resting(blur), plain) << blur;
  }
}

TEST(Blur, TheViewCanSwitchItOff) {
  const World world = world_after(runner(R"("followers")"), 1);
  View view = View::of(world);
  view.blur = false;
  expect_squares(draw(world, view), {{100, 1}});
}

TEST(History, SteadiesASpriteThatMovesEveryOtherStep) {
  std::string scene = runner("{ history = 4 }", 0, R"(each_step = [{ list = "all", period = 2 }])");
  scene.replace(scene.find("add xpos, xvel"), 14, "add xpos, 10");
  // A mean of 5 pixels a step puts followers 4 and 8 pixels away, whether or not it has just moved.
  for (const int steps : {5, 6}) {
    expect_squares(draw(scene, steps), {{122, 0.2}, {126, 0.5}, {130, 1}, {134, 0.5}, {138, 0.2}});
  }
}

TEST(History, TrailingCopiesGoRoundACorner) {
  Stage stage = square_stage();
  stage.lists[0].blur = {{{-0.25F, 0.5F}, {-0.75F, 0.25F}, {0.25F, 0.75F}}, 4};
  Blocks blocks;
  // Two steps up, then two to the right.
  std::vector<ColumnView> past;
  for (const float place : {26, 20, 10, 20, 10, 36, 10, 52}) past.push_back(Blocks::shared(place));
  blocks.add({42}, {20}).past = blocks.keep(past);
  const Image image = blocks.draw(stage);
  EXPECT_THAT(red(image, 26, 20), is_level(0.5));
  EXPECT_THAT(red(image, 10, 36), is_level(0.25));
  EXPECT_THAT(red(image, 50, 12), is_level(0.75)) << "the one ahead goes by the mean step, (8, -8)";
  EXPECT_NEAR(total_red(image), 64 * 2.5, 1);
}

TEST(Shutter, IsTheMeanOfTheSpriteOverItsLastStep) {
  const Image image = draw(runner(R"("shutter")", 32), 1);
  for (int x = 0; x < 200; ++x) {
    double lit = 0;
    for (int moment = 0; moment < 1000; ++moment) {
      const double middle = 68 + 32 * (moment + 0.5) / 1000;
      lit += std::max(std::min(x + 1.0, middle + 4) - std::max(x + 0.0, middle - 4), 0.0) / 1000;
    }
    ASSERT_NEAR(red(image, x, 20), lit * 255, 2) << "at x = " << x;
  }
}

TEST(Shutter, KeepsTheSpritesLightInAnyDirectionAndLength) {
  for (const Shape shape : {Shape::square, Shape::dot, Shape::glow}) {
    Stage stage = square_stage();
    stage.looks[0] = {.shape = shape, .size = {14, 10}, .rotation = 0.5F};
    Blocks blocks;
    blocks.add({44}, {40}).past = blocks.keep({Blocks::shared(32), Blocks::shared(31)});
    const double still = total_red(blocks.draw(stage));
    for (const float steps : {0.5F, 2.0F}) {
      stage.lists[0].blur = {.history = 1, .shutter = steps};
      const Image image = blocks.draw(stage);
      EXPECT_NEAR(total_red(image), still, still * 0.02);
      EXPECT_THAT(red_centroid(image), is_place(44 - 6 * steps, 40 - 4.5 * steps, 0.1));
    }
  }
}

TEST(Interpolation, ShowsTheMomentBetweenTwoStepsWithItsFollowers) {
  for (const char* blur : {R"("none")", R"("followers")", "{ history = 2 }"}) {
    const World world = world_after(runner(blur, 20), 2, {.trails = Trails::all});
    View view = View::of(world);
    view.lag = 0.25F;
    EXPECT_THAT(red_centroid(draw(world, view)), is_place(115, 20)) << blur;
  }
}

// A generator that jumps about, whose sparks take the places of dead ones.
constexpr const char* jumping_generator = R"(size = [200, 40]
    list = [{ name = "all", blur = { history = 3 } }]
    each_step = [{ list = "all" }, { single = "generator", period = 4 }]
    [[sprite]]
    name = "generator"
    program = "add xpos, 50\nclone spark\ntrk xpos, generator\nl-add all"
    [[sprite]]
    name = "spark"
    shape = "square"
    ypos = 20
    program = "add xpos, -9\nce-lt 3\ndestroy")";

TEST(Newborn, HasNoTrailFromTheOriginItsPrototypeOrTheDead) {
  for (const auto& [steps, place] : {std::pair{1, 50}, {5, 100}, {9, 150}}) {
    const Image image = draw(jumping_generator, steps);
    expect_squares(image, {{place, 1}});
    EXPECT_DOUBLE_EQ(total_red(image), 64);
  }
}

}  // namespace
}  // namespace sparkjit::test
