#include <fmt/format.h>

#include <set>

#include "drawing.hpp"

namespace sparkjit::test {
namespace {

/// A map of `side` by `side` tiles, in the list 'all'.
std::string tile_map(std::string_view name, int side, std::string_view keys) {
  std::string tiles;
  for (int row = 0; row < side; ++row) tiles += std::string(side, '1') + "\\n";
  return fmt::format("[[map]]\nname = '{}'\nlist = 'all'\ntiles = \"{}\"\n{}\n", name, tiles, keys);
}

World tiled_world(const std::string& tables, std::string_view blur = "none") {
  return world_after(fmt::format("size = [64, 64]\n[[list]]\nname = 'all'\nblur = '{}'\n{}", blur, tables),
                     1);
}

/// Every level of red that cameras near `middle` see, with tiles of `tile` units from 2 to 900 pixels wide.
std::set<int> levels_seen(const World& world, const Stage& stage, float middle, float tile) {
  Renderer& renderer = shared_renderer(stage);
  std::set<int> levels;
  for (const float pixels : {1.9F, 3.0F, 7.5F, 16.0F, 21.92F, 900.0F}) {
    // Some of these put edges and corners just on the centres of pixels.
    for (const float degrees : {0.0F, 0.01F, 17.0F, 45.0F, 90.0F, 180.0F, 251.0F}) {
      for (const float offset : {0.0F, 0.37F, 0.5F, 0.5F + 1.0F / 512}) {
        const float zoom = pixels / tile, center = middle + offset / zoom;
        renderer.draw(world, {{64, 64}, {center, center}, zoom, degrees * 3.14159265F / 180});
        const Image image = renderer.picture();
        for (std::size_t at = 0; at < image.rgba.size(); at += 4) levels.insert(image.rgba[at]);
      }
    }
  }
  return levels;
}

TEST(Tiles, HalfClearSquaresCoverEachPixelOnce) {
  // A gap would give 0, and an overlap 192.
  for (const char* keys : {"", "origin = [0.3, 0.5]", "rotation = -90"}) {
    const World world =
        tiled_world(tile_map("m", 56, fmt::format("tile = [16, 16]\ncolor = '#ffffff80'\n{}", keys)));
    EXPECT_THAT(levels_seen(world, world.scene().stage(), 448, 16), testing::ElementsAre(128)) << keys;
  }
}

TEST(Tiles, MeetWhereTheirPlacesAreRoundedAndInABlurredList) {
  for (const char* blur : {"none", "followers", "shutter"}) {
    const World world = tiled_world(
        tile_map("m", 56, "tile = [0.1, 0.1]\nposition = [700.3, 700.3]\ncolor = '#ffffff80'"), blur);
    EXPECT_THAT(levels_seen(world, world.scene().stage(), 703.1F, 0.1F), testing::ElementsAre(128)) << blur;
  }
}

TEST(Tiles, ImagesMeetWithEitherFilter) {
  const World world = tiled_world(tile_map("m", 56, "tile = [16, 16]\nframes = 3"));
  Stage stage = world.scene().stage();
  // The middle frame is half-clear white, between two that are solid.
  Image& sheet = stage.images.emplace_back(Image{48, 16, std::vector<std::uint8_t>(48 * 16 * 4, 255)});
  for (int index = 0; index < 16 * 16; ++index) sheet.rgba[(index / 16 * 48 + 16 + index % 16) * 4 + 3] = 128;
  for (const Filter filter : {Filter::smooth, Filter::nearest}) {
    for (Look& look : stage.looks) look.shape = Shape::image, look.filter = filter;
    EXPECT_THAT(levels_seen(world, stage, 448, 16), testing::ElementsAre(128));
  }
}

TEST(Tiles, LieWhereSpritesWouldWhichKeepTheirSoftEdges) {
  // Two maps and a sprite, all of one look. The sprite is on neither grid.
  const World world =
      tiled_world(tile_map("a", 2, "tile = [8, 8]\nposition = [2.25, 2.25]") +
                  tile_map("b", 2, "tile = [8, 8]\nposition = [30.75, 4.75]") +
                  "[[sprite]]\nlists = ['all']\nshape = 'square'\norigin = [0, 0]\nxpos = 20.25\nypos = 40");
  const Image image = draw(world, View::of(world));
  for (int x = 0; x < 64; ++x)
    EXPECT_EQ(red(image, x, 10), (x >= 2 && x < 18) || (x >= 31 && x < 47) ? 255 : 0) << x;
  EXPECT_THAT(red(image, 20, 44), is_level(0.75));
  EXPECT_THAT(red(image, 28, 44), is_level(0.25));
}

TEST(Tiles, TurnAboutTheirOriginAndAreSoftIfTheyDoNotFillTheirCells) {
  const auto picture = [](std::string_view keys) {
    const World world =
        tiled_world(tile_map("m", 1, fmt::format("tile = [4, 8]\nposition = [30.25, 30]\n{}", keys)));
    return draw(world, View::of(world));
  };
  EXPECT_THAT(red_centroid(picture("size = [8, 4]\nrotation = 90")), is_place(28, 34));
  EXPECT_THAT(red(picture("size = [3, 8]"), 30, 34), is_level(0.75));
}

}  // namespace
}  // namespace sparkjit::test
