#include <cmath>
#include <map>
#include <set>

#include "support.hpp"

namespace sparkjit::test {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;

class Examples : public OnEachBackend {
 protected:
  /// Calls `after_step` with the count of steps made.
  static World play(const std::string& name, int steps, const std::function<void(World&, int)>& after_step) {
    World world(Scene::load(SPARKJIT_SOURCE_DIR "/examples/" + name + ".toml"), GetParam());
    for (int made = 1; made <= steps; ++made) {
      world.step();
      after_step(world, made);
    }
    EXPECT_EQ(run_errors(world), "");
    return world;
  }
};
INSTANTIATE_TEST_SUITE_P(, Examples, testing::ValuesIn(each_backend()), mode_name);

std::vector<SpriteState> members(const World& world, const std::string& list) {
  return world.sprites(world.list(list));
}

/// Notes a value whenever it differs from the one before.
void note(std::vector<double>& history, double value) {
  if (history.empty() || history.back() != value) history.push_back(value);
}

// The hashes are the interpreter's. A change to one changes what users see.
TEST_P(Examples, KeepTheirHashes) {
  const std::map<std::string, std::uint64_t> hashes{
      {"arcade", 0xc78def6e835c95ee},     {"blur-comparison", 0x9b148c32296e6218},
      {"boat", 0x4878c20e1af8f8df},       {"campfire", 0x0bdde92df25b81ad},
      {"comets", 0x16265c139bfabf51},     {"firework", 0xb2e535cb17ab7849},
      {"fountain", 0x7cedfdd227e0c329},   {"guardians", 0x02e0632fe7199270},
      {"homing", 0x3e668b54e6b713d2},     {"leaves", 0xe32fe2d4526750f9},
      {"rain", 0xe9cda7e1f5119d02},       {"shoal", 0x131fcc7394cf30bc},
      {"spark-demo", 0x78e5adf028b79dda},
  };
  for (const auto& entry : std::filesystem::directory_iterator(SPARKJIT_SOURCE_DIR "/examples")) {
    if (entry.path().extension() != ".toml") continue;
    const std::string name = entry.path().stem();
    EXPECT_EQ(play(name, 40, [](World&, int) {}).hash(), hashes.at(name)) << name;
  }
}

TEST_P(Examples, GuardiansPatrolOnStepsZeroAndFiveAndTurnAtTheirExtents) {
  std::vector<double> cog, frames;
  std::vector<int> slow_moves;
  double slow = 30;
  play("guardians", 340, [&](World& world, int made) {
    for (const SpriteState& guardian : members(world, "guardians")) {
      if (guardian.ypos == 32 && guardian.frame < 4) {
        note(cog, guardian.xpos);
        note(frames, guardian.frame);
      }
      if (guardian.ypos == 168 && guardian.frame / 4 == 2 &&
          std::exchange(slow, guardian.xpos) != guardian.xpos)
        slow_moves.push_back(made - 1);
    }
  });
  // From 16 to 88 in threes, and back to 8, which is not a whole number of threes away.
  std::vector<double> expected;
  for (int x = 16; x < 88; x += 3) expected.push_back(x);
  for (int x = 88; x > 8; x -= 3) expected.push_back(x);
  expected.insert(expected.end(), {8, 11, 14, 17, 20, 23});
  EXPECT_THAT(cog, ElementsAreArray(expected));
  EXPECT_THAT(std::span(frames).first(6), ElementsAre(0, 1, 2, 3, 0, 1));
  EXPECT_THAT(std::span(slow_moves).first(3), ElementsAre(12, 24, 36));
}

TEST_P(Examples, SpecialGuardiansWaitForTheKeysAndTheSwitches) {
  std::vector<double> sentry, keeper_before, keeper_after;
  int first_fall = 0;
  const World world = play("guardians", 800, [&](World& now, int made) {
    note(sentry, named(now, "sentry").ypos);
    if (sentry.size() == 1) first_fall = made + 1;
    note(made <= 502 ? keeper_before : keeper_after, named(now, "gatekeeper").ypos);
  });
  // The second switch is thrown in step 400. The blackboard has it in 401, and guardians next run in 402.
  EXPECT_EQ(first_fall, 402);
  EXPECT_THAT(std::span(sentry).first(4), ElementsAre(24, 25, 27, 30));
  EXPECT_EQ(sentry.back(), 168);
  EXPECT_GE(std::ranges::count(keeper_before, 114), 2);
  EXPECT_TRUE(std::ranges::is_sorted(keeper_after));
  EXPECT_LT(keeper_after.front(), keeper_after.back());
  EXPECT_EQ(keeper_after.back(), 168);
  EXPECT_EQ(std::ranges::count(members(world, "fittings"), 4, &SpriteState::frame), 0);
}

TEST_P(Examples, FittingsShareTheGuardiansStepsAndSignsRunInEveryStep) {
  std::vector<int> belt_steps, key_steps, flashes;
  std::array<double, 3> last{};
  World world = play("guardians", 241, [&](World& now, int made) {
    std::array<double, 3> seen{0, 0, static_cast<double>(named(now, "portal").frame)};
    now.visit(now.list("fittings"), [&](const BlockView& block) {
      for (std::size_t lane = 0; lane < block.lanes; ++lane) {
        if (block.xpos[lane] == 48) seen[0] = block.frame[lane];
        if (block.xpos[lane] == 12) seen[1] = block.tint[0][lane] + 2 * block.tint[1][lane];
      }
    });
    const std::array lists{&belt_steps, &key_steps, &flashes};
    for (std::size_t n = 0; n < 3; ++n) {
      if (std::exchange(last[n], seen[n]) != seen[n] && made <= 25) lists[n]->push_back(made - 1);
    }
  });
  EXPECT_THAT(belt_steps, ElementsAre(0, 5, 12, 17, 24));
  EXPECT_EQ(key_steps, belt_steps);
  EXPECT_THAT(flashes, ElementsAre(12, 24));
  EXPECT_EQ(world.get(world.sprite("tank"), world.property("air")), 10);
}

TEST_P(Examples, TheBoatRoundsEachBuoyInTurnAndDriftsWithoutItsOars) {
  std::vector<Value> rounded;
  play("boat", 1800, [&](World& world, int /*made*/) {
    // They are most of the work, and do not touch the boat.
    for (const char* const list : {"ripples", "foam"}) world.empty_list(world.list(list));
    for (const Event& event : world.events()) rounded.push_back(event.payload);
  });
  ASSERT_GE(rounded.size(), 3U);
  EXPECT_THAT(std::span(rounded).first(3), ElementsAre(Value("east"), Value("south"), Value("west")));

  const auto drift = [](float wind) {
    return named(play("boat", 300,
                      [&](World& world, int /*made*/) {
                        world.set_parameter("pull", 0);
                        world.set_parameter("wind", wind);
                      }),
                 "boat");
  };
  const SpriteState calm = drift(0), gale = drift(3000);
  EXPECT_GT(calm.xpos, 160);
  EXPECT_LT(gale.xpos, calm.xpos - 10);
  EXPECT_GT(gale.ypos, calm.ypos + 5);
}

TEST_P(Examples, LeavesFlyInAGust) {
  std::map<int, double> speeds;
  std::map<int, std::size_t> counts;
  play("leaves", 300, [&](World& world, int made) {
    if (made != 110 && made != 300) return;
    const std::vector<SpriteState> leaves = members(world, "leaves");
    counts[made] = leaves.size();
    for (const SpriteState& leaf : leaves) speeds[made] += leaf.xvel / static_cast<double>(leaves.size());
  });
  EXPECT_GT(counts[110], 0U);
  EXPECT_GT(counts[300], 5 * counts[110]);
  EXPECT_GT(speeds[300], speeds[110] + 40);
}

TEST_P(Examples, RainSplashesOnTheRoofsAndNeverGetsIndoors) {
  std::set<double> roofs;
  std::size_t indoors = 0;
  play("rain", 70, [&](World& world, int /*made*/) {
    // The middle house stands on columns 19 to 27, from row 10.
    for (const SpriteState& drop : members(world, "drops"))
      indoors += drop.xpos > 19 * 16 && drop.xpos < 28 * 16 && drop.ypos > 10 * 16 ? 1 : 0;
    for (const SpriteState& splash : members(world, "splashes")) {
      if (splash.tick == 1 && splash.xpos > 20 * 16 && splash.xpos < 27 * 16)
        roofs.insert(std::round(splash.ypos - splash.yvel / 60 + 0.5));
    }
  });
  EXPECT_EQ(indoors, 0U);
  EXPECT_THAT(roofs, ElementsAre(10 * 16));
}

TEST_P(Examples, ARocketLeavesAnUnbrokenTrailAndBurstsInItsColour) {
  std::vector<double> smoke;
  std::set<double> rocket_reds, spark_reds;
  std::size_t bangs = 0;
  const auto gather_reds = [](const World& world, const std::string& list, std::set<double>& reds) {
    world.visit(world.list(list), [&](const BlockView& block) {
      for (std::size_t lane = 0; lane < block.lanes; ++lane) {
        if (block.is_live(lane)) reds.insert(block.tint[0][lane]);
      }
    });
  };
  const World world = play("firework", 130, [&](World& now, int made) {
    bangs += now.events().size();
    gather_reds(now, "rockets", rocket_reds);
    gather_reds(now, "sparks", spark_reds);
    if (made != 15) return;
    for (const SpriteState& puff : members(now, "smoke")) smoke.push_back(puff.ypos);
  });
  ASSERT_EQ(smoke.size(), 60U);
  std::ranges::sort(smoke);
  EXPECT_EQ(std::ranges::adjacent_find(smoke, [](double a, double b) { return b - a > 5; }), smoke.end());
  EXPECT_GT(bangs, 0U);
  EXPECT_EQ(world.count(world.list("sparks")), 200 * bangs);
  EXPECT_EQ(spark_reds.size(), bangs);
  EXPECT_THAT(spark_reds, testing::IsSubsetOf(rocket_reds));
}

TEST_P(Examples, BulletsFindTheirQuarry) {
  int hits = 0;
  SpriteState moth;  // As the bullets saw it, since they run first.
  play("homing", 240, [&](World& world, int /*made*/) {
    for (const Event& hit : world.events()) {
      EXPECT_LT(std::hypot(hit.xpos - moth.xpos, hit.ypos - moth.ypos), 18.01);
      ++hits;
    }
    moth = named(world, "moth");
  });
  EXPECT_GE(hits, 10);
}

/// The text of each fenced block in that language.
std::vector<std::string> code_blocks(const std::string& page, const std::string& language) {
  const std::string text = read_file(SPARKJIT_SOURCE_DIR "/docs/" + page), fence = "```" + language + "\n";
  std::vector<std::string> blocks;
  for (std::size_t at = 0; (at = text.find(fence, at)) != std::string::npos;) {
    at += fence.size();
    blocks.push_back(text.substr(at, text.find("```", at) - at));
  }
  return blocks;
}

TEST(Manual, EachStageOfTheTutorialRunsAndTheLastIsTheExample) {
  // A table takes the place of an earlier one with its name.
  std::map<std::string, std::string> tables;
  const auto add = [](const std::string& text, std::map<std::string, std::string>& into) {
    for (std::size_t at = 0; at < text.size();) {
      const std::string table = text.substr(at, text.find("\n\n", at) - at);
      at += table.size() + 2;
      const std::string key = table.starts_with("[[") ? table.substr(0, table.find("\"\n")) : "";
      if (!table.starts_with('#')) into[key] = table.substr(0, table.find_last_not_of('\n') + 1) + "\n";
    }
  };
  for (const std::string& block : code_blocks("tutorial.md", "toml")) {
    add(block, tables);
    std::string scene;
    for (const auto& [key, table] : tables) scene += table;
    World world(Scene::parse(scene), {.backend = BackendKind::interpreter});
    step(world, 130);
    EXPECT_EQ(run_errors(world), "");
  }
  std::map<std::string, std::string> example;
  add(read_file(SPARKJIT_SOURCE_DIR "/examples/firework.toml"), example);
  EXPECT_EQ(tables, example);
}

TEST_P(Examples, OfTheLanguagesPageRun) {
  const std::vector<std::string> blocks = code_blocks("motion.md", "lisp");
  ASSERT_GE(blocks.size(), 5U);
  for (const std::string& block : blocks) {
    const bool is_module = block.find("(bind ") != std::string::npos;
    const World world = run(
        "list = [{ name = 'sparks' }]\n[[sprite]]\nname = 'spark'\n[[sprite]]\nname = 'boat'\nlists = "
        "['sparks']\n" +
            std::string(is_module ? "motion = ''\n[[motion]]\nsource" : "motion") + " = '''" + block + "'''",
        60);
    EXPECT_EQ(run_errors(world), "") << block;
    EXPECT_TRUE(named(world, "boat").xpos > 0 || world.count(0) > 1) << block;
  }
}

}  // namespace
}  // namespace sparkjit::test
