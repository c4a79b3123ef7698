#include <fmt/format.h>

#include <cmath>
#include <random>

#include "support.hpp"

// Boxes that start inside an obstacle.
namespace sparkjit::test {
namespace {

constexpr auto report_contact =
    "(when (touching walls) (set! xpos (vec-x hit-pos)) (set! ypos (vec-y hit-pos)) (emit hit hit-normal))";

std::string walled_scene(const std::string& tiles, const std::string& sprite) {
  return fmt::format(
      "list = [{{ name = 'all' }}]\nmap = [{{ name = 'walls', tile = 16, tiles = '''\n{}''' "
      "}}]\n[[sprite]]\nname = 'a'\nlists = ['all']\nbox = [-2, -2, 4, 4]\n{}",
      tiles, sprite);
}

SPARKJIT_ON_EACH_BACKEND(WayOut);

TEST_P(WayOut, KeepsAPushedBodyOnTheFloor) {
  const World world = run(walled_scene("\n\n####", R"x(xpos = 32
motion = "(par (force center down 600) (while true (when (touching walls) (set! ypos (vec-y hit-pos)) (set! yvel (* -0.5 yvel)))))")x"),
                          600);
  EXPECT_NEAR(named(world, "a").ypos, 30, 0.5);
  EXPECT_EQ(named(world, "a").xpos, 32);
}

TEST_P(WayOut, LeadsClearOfEveryTile) {
  const std::string room = "####\n#..#\n#..#\n####", rock = repeated(repeated("#", 60) + "\n", 40);
  struct Case {
    std::string tiles;
    double x, y, out_x, out_y, normal_x, normal_y;
  };
  for (const Case& trial : {Case{room, 33, 51, 33, 46, 0, -1},      // Nearer to a seam than to the surface.
                            Case{room, 15, 50, 18, 46, 0.6, -0.8},  // In a corner.
                            Case{room, 62, 30, 66, 30, 1, 0}, Case{rock, 500, 400, 500, 642, 0, 1}}) {
    const World world = run(
        walled_scene(
            trial.tiles,
            fmt::format("xpos = {}\nypos = {}\nmotion = '{} (wait 0) (when (touching walls) (set! frame 1))'",
                        trial.x, trial.y, report_contact)),
        1);
    EXPECT_NEAR(named(world, "a").xpos, trial.out_x, 1e-3);
    EXPECT_NEAR(named(world, "a").ypos, trial.out_y, 1e-3);
    EXPECT_NEAR(world.events().at(0).payload.vector()[0], trial.normal_x, 1e-6);
    EXPECT_NEAR(world.events().at(0).payload.vector()[1], trial.normal_y, 1e-6);
    World later = World::restore(world.scene(), world.save(), GetParam());
    later.step();
    EXPECT_EQ(named(later, "a").frame, 0);
  }
}

TEST_P(WayOut, IsAsNearAsAnyWholePlaceOnRandomMaps) {
  std::mt19937 dice(7);
  for (int trial = 0; trial < 60; ++trial) {
    std::string tiles;
    for (int n = 0; n < 72; ++n) tiles += n % 9 == 8 ? '\n' : dice() % 4 == 0 ? '.' : '#';
    const auto is_clear = [&](int x, int y) {
      for (int n = 0; n < 72; ++n) {
        if (tiles[n] == '#' && std::abs(x - (n % 9 * 16 + 8)) < 10 && std::abs(y - (n / 9 * 16 + 8)) < 10)
          return false;
      }
      return true;
    };
    const int x = dice() % 128, y = dice() % 128;
    double nearest = INFINITY;
    for (int to_y = -2; to_y <= 130; ++to_y) {
      for (int to_x = -2; to_x <= 130; ++to_x) {
        if (std::hypot(to_x - x, to_y - y) < nearest && is_clear(to_x, to_y))
          nearest = std::hypot(to_x - x, to_y - y);
      }
    }
    const SpriteState out = named(
        run(walled_scene(tiles, fmt::format("xpos = {}\nypos = {}\nmotion = '{}'", x, y, report_contact)), 1),
        "a");
    EXPECT_NEAR(std::hypot(out.xpos - x, out.ypos - y), nearest, 1e-3) << trial;
    EXPECT_TRUE(is_clear(std::lround(out.xpos), std::lround(out.ypos))) << trial;
  }
}

TEST_P(WayOut, LeadsOutOfARowOfSprites) {
  const World world = run(fmt::format(R"(list = [{{ name = "walls" }}]
[[sprite]]
lists = ["walls"]
box = [16, 16]
rows = [{{ xpos = 0 }}, {{ xpos = 16 }}, {{ xpos = 32 }}]
[[sprite]]
name = "a"
lists = ["walls"]
box = [2, 2]
xpos = 16
ypos = 4
motion = "{}")",
                                      report_contact),
                          1);
  EXPECT_EQ(named(world, "a").xpos, 16);
  EXPECT_NEAR(named(world, "a").ypos, -2, 1e-4);
}

}  // namespace
}  // namespace sparkjit::test
