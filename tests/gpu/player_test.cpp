#include "player.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "drawing.hpp"

namespace sparkjit::test {
namespace {

std::string walker(int pace) {
  return fmt::format(R"(list = [{{ name = "all" }}]
      sprite = [{{ lists = ["all"], program = "add xpos, {}\njitter ypos, 9" }}])",
                     pace);
}

class Playing : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path_); }

  void save(const std::string& text) const { std::ofstream(path_) << text; }

  gpu::Player& play(const std::string& text) {
    save(text);
    return player_.emplace(Scene::load(path_), path_, WorldOptions{}, drawing::StageLimits{4096, 65536});
  }

  /// Shows pictures, a twentieth of a second apart in the scene's time, until `done`.
  void play_until(const std::function<bool()>& done) {
    for (const drawing::Stopwatch waited; !done();
         std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      ASSERT_LT(waited.seconds(), 30);
      player_->update(0.05);
    }
  }

  void seek(std::uint64_t step) {
    player_->seek(step);
    play_until([&] { return !player_->is_busy(); });
  }

  double xpos() const { return player_->world().sprites(0).at(0).xpos; }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / fmt::format("sparkjit-player-{}.toml", getpid());
  std::optional<gpu::Player> player_;
};

TEST_F(Playing, AnyPictureRateGivesTheSameStatesAndAnEvenMotion) {
  const std::uint64_t expected = world_after(walker(6), 60).hash();
  for (const int pictures : {30, 60, 144}) {
    gpu::Player& player = play(walker(6));
    for (int picture = 1; picture <= pictures; ++picture) {
      player.update(1.0 / pictures);
      const double shown = xpos() - 6 * player.view({}).lag;
      ASSERT_NEAR(shown, 360.0 * picture / pictures, 1e-3);
    }
    EXPECT_EQ(player.world().hash(), expected);
  }
}

TEST_F(Playing, CatchesUpOnlyAQuarterOfASecondAfterAStall) {
  gpu::Player& player = play(walker(6));
  seek(1);
  player.paused = false;
  player.update(1);
  EXPECT_EQ(player.world().hash(), world_after(walker(6), 16).hash());
  player.update(1.0 / 60);
  EXPECT_EQ(player.step(), 17);
}

TEST_F(Playing, SeeksBothWaysAndRestarts) {
  gpu::Player& player = play(walker(1));
  for (const int step : {50, 20, 0, 35}) {
    seek(step);
    EXPECT_EQ(player.world().hash(), world_after(walker(1), step).hash());
    EXPECT_EQ(player.length(), 50);
  }
  player.restart();
  play_until([&] { return !player.is_busy(); });
  EXPECT_EQ(player.step(), 0);
  EXPECT_EQ(player.length(), 0);
}

TEST_F(Playing, ABadSaveLeavesTheOldSceneRunningAndAGoodOneReplacesIt) {
  gpu::Player& player = play(walker(1));
  save("[[sprite]]\nxpoz = 1");
  play_until([&] { return !player.load_error().empty(); });
  EXPECT_THAT(player.load_error(), testing::HasSubstr(".toml:2:1: unknown key 'xpoz'"));
  const double before = xpos();
  player.update(0.1);
  EXPECT_EQ(xpos(), before + 6);

  save(walker(-100));
  play_until([&] { return player.load_error().empty(); });
  EXPECT_EQ(xpos(), -100.0 * player.step());
}

TEST_F(Playing, APausedSceneIsReloadedAtItsStep) {
  gpu::Player& player = play(walker(1));
  seek(25);
  save(walker(10));
  play_until([&] { return xpos() != 25; });
  EXPECT_EQ(xpos(), 250);
  EXPECT_TRUE(player.paused);
}

/// Goes `pace` pixels a step, at the height of the pointer.
std::string steered(int pace) {
  return fmt::format(R"toml(params = {{ pace = {}, pointer-y = 0 }}
      [[list]]
      name = "all"
      [[sprite]]
      lists = ["all"]
      motion = "(while true (set! xpos (+ xpos (param pace))) (set! ypos (param pointer-y)))"
      )toml",
                     pace);
}

TEST_F(Playing, ASeekReplaysTheSlidersAndThePointer) {
  gpu::Player& player = play(steered(1));
  seek(10);
  player.set_parameter("pace", 5);
  player.point({0, 77}, false);
  seek(20);
  const std::uint64_t first_time = player.world().hash();
  seek(4);
  EXPECT_EQ(xpos(), 4);
  player.point({0, -1}, false);
  seek(20);
  EXPECT_EQ(xpos(), 60);
  EXPECT_EQ(player.world().sprites(0).at(0).ypos, 77);
  EXPECT_EQ(player.world().hash(), first_time);
}

TEST_F(Playing, ASliderOutlivesAReloadUnlessItsValueWasEdited) {
  gpu::Player& player = play(steered(1));
  player.set_parameter("pace", 5);
  seek(10);
  save(steered(1) + "xpos = 1000");
  play_until([&] { return xpos() != 50; });
  EXPECT_EQ(xpos(), 1050);
  save(steered(2));
  play_until([&] { return xpos() != 1050; });
  EXPECT_EQ(xpos(), 20);
}

TEST(Timeline, AChangeInThePastForgetsWhatFollowed) {
  gpu::Timeline timeline;
  timeline.set(2, "wind", 1);
  timeline.set(9, "wind", 2);
  timeline.set(5, "heat", 3);
  EXPECT_EQ(timeline.value(1, "wind"), std::nullopt);
  EXPECT_EQ(timeline.value(20, "wind"), 1);
  EXPECT_EQ(timeline.length(), 5);
  EXPECT_EQ(timeline.restarted(5).value(0, "heat"), 3);
}

}  // namespace
}  // namespace sparkjit::test
