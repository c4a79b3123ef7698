#include <fmt/format.h>

#include "support.hpp"

// A restored sprite has the look that its own table has now.
namespace sparkjit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The colour of each sprite of the first list, from left to right, as a letter.
std::string colours_of(const World& world) {
  std::map<double, char> by_place;
  world.visit(0, [&](const BlockView& block) {
    for (std::uint32_t lane = 0; lane < block.lanes; ++lane) {
      const Color look = world.scene().stage().looks.at(block.look.bits(lane)).color;
      const auto has = [&](std::size_t part, float otherwise) {
        return (block.tint.empty() ? otherwise : block.tint[part][lane]) == 1;
      };
      by_place[block.xpos[lane]] =
          "krgybmcw"[has(0, look.red) + 2 * has(1, look.green) + 4 * has(2, look.blue)];
    }
  });
  std::string letters;
  for (const auto& [place, letter] : by_place) letters += letter;
  return letters;
}

std::string after_change(const std::string& scene, const std::string& changed) {
  World world(Scene::parse(scene));
  step(world, 2);
  return colours_of(World::restore(Scene::parse(changed), world.save()));
}

std::string tables(const std::vector<std::string>& each) {
  return fmt::format("list = [{{ name = 'a' }}]\n[[sprite]]\nlists = ['a']\n{}",
                     fmt::join(each, "\n[[sprite]]\nlists = ['a']\n"));
}

const std::string three_named = tables({"name = 'p'\ncolor = 'red'", "name = 'q'\nxpos = 1\ncolor = 'lime'",
                                        "name = 'r'\nxpos = 2\ncolor = 'red'"});

TEST(SavedLooks, FollowTheirOwnTable) {
  EXPECT_EQ(after_change(three_named, replaced(three_named, "red", "lime")), "ggr");
  EXPECT_EQ(after_change(three_named, replaced(three_named, "red", "blue")), "bgr");
  EXPECT_EQ(after_change(three_named, replaced(three_named, "lime", "red")), "rrr");
}

TEST(SavedLooks, FollowTheirOwnRowAndTheirPrototype) {
  const std::string scene =
      tables({"rows = [{ color = 'red' }, { xpos = 1, color = 'red' }]",
              "xpos = 2\nmotion = '(spawn p :into a :xpos 4)'", "name = 'p'\nxpos = 3\ncolor = '#f00'"});
  EXPECT_EQ(after_change(scene, replaced(scene, "red", "blue")), "brwrr");
  EXPECT_EQ(after_change(scene, replaced(scene, "#f00", "blue")), "rrwbb");
}

TEST(SavedLooks, ReachATintThatNoProgramHasChanged) {
  const std::string scene = tables(
      {"color = 'red'\nmotion = '(set! alpha 0.5)'", "xpos = 1\ncolor = 'red'\nmotion = '(set! green 1)'"});
  EXPECT_EQ(after_change(scene, replaced(replaced(scene, "red", "blue"), "red", "blue")), "bc");
}

TEST(SavedLooks, SurviveTablesThatAreMovedOrAdded) {
  const std::string still = "color = 'red'", moving = "xpos = 1\ncolor = 'blue'\nmotion = ''";
  EXPECT_EQ(after_change(tables({still, moving}), tables({moving, "name = 'more'\ncount = 2", still})), "rb");
  EXPECT_THAT(refusal([&] { after_change(tables({still}), tables({"color = 'blue'", still})); }),
              HasSubstr("whose look"));
}

TEST(SavedLooks, OfVersion1FollowTheirNames) {
  const std::string saved = read_file(SPARKJIT_SOURCE_DIR "/tests/saved/three-named-version-1.world");
  const auto colours = [&](const std::string& scene) {
    return colours_of(World::restore(Scene::parse(scene), saved));
  };
  EXPECT_THAT((std::array{colours(three_named), colours(replaced(three_named, "red", "lime")),
                          colours(replaced(three_named, "red", "blue"))}),
              ElementsAre("rgr", "ggr", "bgr"));
}

TEST(SavedLooks, MayComeToFaceTheirMotionOrCeaseTo) {
  const std::string facing = replaced(three_named, "color", "face_motion = true\ncolor");
  EXPECT_EQ(after_change(three_named, facing), "rgr");
  EXPECT_EQ(after_change(facing, three_named), "rgr");
}

TEST(SavedRows, AreKnownByTheirPlaceOrElseByTheirColour) {
  const auto scene = [](const std::string& rows) {
    return Scene::parse("list = [{ name = 'a' }]\nsprite = [{ lists = ['a'], color = 'red', rows = [" + rows +
                        "] }]");
  };
  const auto greens_after = [&](const std::string& before, const std::string& after) {
    std::vector<float> greens(3);
    World::restore(scene(after), World(scene(before)).save()).read(0, "green", greens);
    return greens;
  };
  const std::string lime = "{ color = 'lime' }, ";
  EXPECT_THAT(greens_after("{}, {}, {}", "{}, " + lime + "{}"), testing::ElementsAre(0, 1, 0));
  EXPECT_THAT(greens_after(lime + lime + lime, lime + "{}, " + lime), testing::ElementsAre(1, 0, 1));
  EXPECT_THAT(greens_after("{}, " + lime + "{}", lime + lime + "{}, {}"), testing::ElementsAre(0, 1, 0));
  EXPECT_EQ(scene(repeated(lime, 20'000)).stage().looks.size(), 3U);
}

}  // namespace
}  // namespace sparkjit::test
