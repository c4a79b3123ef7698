#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numeric>
#include <ranges>

#include "support.hpp"

namespace sparkjit::test {
namespace {

constexpr int sprites = 200'000;

World run_crowd(const std::string& program, const std::string& more = "") {
  return World(
      Scene::parse(fmt::format("[[list]]\nname = 'all'\n[[list]]\nname = 'made'\n[[sprite]]\ncount = "
                               "{}\nlists = ['all']\nprogram = '''{}'''\n{}",
                               sprites, program, more)));
}

/// A chi-squared test that `cells` outcomes are equally likely, five standard deviations wide both ways.
void expect_uniform(const std::vector<SpriteState>& states, int cells, auto outcome_of) {
  std::map<decltype(outcome_of(states[0])), int> counts;
  for (const SpriteState& state : states) ++counts[outcome_of(state)];
  ASSERT_EQ(counts.size(), static_cast<std::size_t>(cells));
  const double expected = static_cast<double>(states.size()) / cells;
  double sum = 0;
  for (const auto& [outcome, count] : counts) sum += std::pow(count - expected, 2) / expected;
  EXPECT_NEAR(sum, cells - 1, 5 * std::sqrt(2.0 * (cells - 1)));
}

const auto position = [](const SpriteState& state) { return std::pair(state.xpos, state.ypos); };

TEST(Random, JitterCoversItsRangeEvenlyWithBothEnds) {
  for (const int reach : {1, 4, -25, 127, 128, 1000}) {
    World world = run_crowd(fmt::format("jitter xpos {0}\nset xvel {0}\njitter ypos xvel", reach));
    world.step();
    const std::vector<SpriteState> states = world.sprites(0);
    for (const auto property : {&SpriteState::xpos, &SpriteState::ypos}) {
      expect_uniform(states, 2 * std::abs(reach) + 1,
                     [&](const SpriteState& state) { return state.*property; });
      EXPECT_EQ(std::ranges::min(states, {}, property).*property, -std::abs(reach));
    }
  }
}

TEST(Random, DrawsOfOneRunAreIndependent) {
  World world = run_crowd("jitter xpos 2\njitter ypos 3\njitter xvel 4\njitter yvel 120\njitter frame 2");
  world.step();
  const std::vector<SpriteState> states = world.sprites(0);
  expect_uniform(states, 5 * 7 * 9 * 5,
                 [](const SpriteState& s) { return std::tuple(s.xpos, s.ypos, s.xvel, s.frame); });
  expect_uniform(states, 9 * 241, [](const SpriteState& s) { return std::pair(s.xvel, s.yvel); });
}

TEST(Random, RunsAreIndependent) {
  World world = run_crowd("set ypos xpos\nset xpos 0\njitter xpos 15");
  world.step();
  for (int n = 0; n < 6; ++n) {
    world.step();
    expect_uniform(world.sprites(0), 31 * 31, position);
  }
}

TEST(Random, NeighboursThatStartAlikeAreIndependent) {
  World world = run_crowd("jitter xpos 15");
  world.step();
  std::vector<SpriteState> states = world.sprites(0);
  for (std::size_t n = 0; n < states.size(); ++n) states[n].ypos = states[(n + 1) % states.size()].xpos;
  expect_uniform(states, 31 * 31, position);
}

TEST(Random, OneEmittersChildrenShowNoPattern) {
  World world(Scene::parse(R"(each_step = [{ single = "emitter" }]
list = [{ name = "made" }]
sprite = [{ name = "p", program = "" }, { name = "emitter", program = "clone p\nladd made\njitter xpos 9\njitter ypos 9" }])"));
  step(world, 50'000);
  expect_uniform(world.sprites(0), 19 * 19, position);
}

TEST(Random, ChancesGoOnAsOftenAsTheySay) {
  const std::vector<std::pair<std::string, double>> chances{{"ce-jitter 0", 1},
                                                            {"ce-jitter 3", 0.25},
                                                            {"bst 3", 1 / 3.0},
                                                            {"bst -5", 1},
                                                            {"bst 500", 0.002},
                                                            {"set xvel 7\nbst xvel", 1 / 7.0},
                                                            {"bst 2\nbst 2\nce-jitter 1", 0.125}};
  for (const auto& [test, chance] : chances) {
    World world = run_crowd(test + "\nset xpos 1");
    world.step();
    EXPECT_NEAR(std::ranges::count(world.sprites(0), 1, &SpriteState::xpos), sprites * chance,
                5 * std::sqrt(sprites * chance * (1 - chance)))
        << test;
  }
}

TEST(Random, DrawsAfterAChanceAreStillUniform) {
  World world = run_crowd("ce-jitter 2\njitter xpos 4\nclone p\nladd made\njitter xpos 4\njitter ypos 3",
                          "[[sprite]]\nname = 'p'");
  world.step();
  expect_uniform(world.sprites(1), 9 * 7, position);
}

/// Every two of the draws, each from 0 to 1, fill a square evenly.
void expect_independent(const std::vector<std::vector<double>>& draws,
                        const std::vector<std::string>& names) {
  for (std::size_t a = 0; a < draws.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      SCOPED_TRACE(names[a] + " and " + names[b]);
      std::vector<SpriteState> cells;
      cells.reserve(draws[a].size());
      for (std::size_t n = 0; n < draws[a].size(); ++n)
        cells.push_back({std::floor(8 * draws[a][n]), std::floor(8 * draws[b][n])});
      expect_uniform(cells, 64, position);
    }
  }
}

TEST(Random, EveryTwoPlacesThatDrawAreIndependent) {
  // Each family tells the host its number and a draw. Several draw at one place, or at the same place in
  // two programs.
  constexpr int families = 4000;
  World world(Scene::parse(R"x(list = [{ name = "all" }, { name = "made" }]
event = [{ step = 3, name = "ping", payload = 1 }, { step = 3, name = "ping", payload = 2 }]
[[motion]]
source = """(defn tell (place draw) (emit place (vec ypos draw)))
(defn shared () (random))"""
[[sprite]]
name = "spawner"
motion = """(tell spawner (random)) (tell spawner-again (random)) (tell module (shared))
(spawn kid :into made :count 2 :let ((both (random))) :xpos (random) :bound both :ypos ypos :frame index)"""
[[sprite]]
name = "kid"
vars = { bound = 0 }
motion = """(if (= frame 1)
  (seq (tell sibling-keyword xpos) (tell sibling (random)) (tell sibling-module (shared)))
  (seq (on ping (tell (if (= event 1) handler handler-again) (random)))
       (tell keyword xpos) (tell binding bound)
       (tell child (random)) (tell child-again (random)) (tell child-module (shared))
       (let ((place first-round)) (repeat 2 (tell place (random)) (set! place second-round)))
       (let ((place first-step)) (repeat 2 (tell place (random)) (set! place second-step) (wait 0)))
       (wait 1)))""")x"));
  std::vector<double> numbers(families);
  std::iota(numbers.begin(), numbers.end(), 0);
  world.spawn(world.sprite("spawner"), 0, families, {{"ypos", numbers}});
  for (int n = 0; n < families; ++n)
    world.run("(emit script (vec (param n) (random)))", {.parameters = {{"n", n}}});

  std::map<std::string, std::vector<double>> by_place;
  for (int n = 0; n < 3; ++n) {
    world.step();
    for (const Event& event : world.events()) {
      if (event.name != "motion:done")
        by_place.try_emplace(event.name, families, -1).first->second.at(event.payload.vector()[0]) =
            event.payload.vector()[1];
    }
  }
  ASSERT_EQ(by_place.size(), 18U);
  const auto names = std::views::keys(by_place);
  const auto draws = std::views::values(by_place);
  expect_independent({draws.begin(), draws.end()}, {names.begin(), names.end()});
}

TEST(Random, AChildsDrawsAreNotThoseOfItsSpawnAtAnyPlace) {
  for (int padding = 0; padding < 4; ++padding) {
    World world(Scene::parse(fmt::format(
        "list = [{{ name = 'all' }}]\nsprite = [{{ name = 'star', motion = '{}(set! ypos (floor (random "
        "8)))' }},\n"
        "{{ name = 'sky', motion = '(spawn star :into all :count 5000 :xpos (floor (random 8)))' }}]",
        repeated("(random) ", padding))));
    world.run_single(world.sprite("sky"));
    world.step();
    expect_uniform(world.sprites(0), 64, position);
  }
}

TEST(Random, ASpriteThatLeavesAssemblyDoesNotDrawTheSameAgain) {
  World world = run_crowd("jitter xpos 4\nset tick 1\nloadp next",
                          "[[sprite]]\nname = 'next'\nmotion = '(set! ypos (floor (random 9)))'");
  step(world, 2);
  expect_uniform(world.sprites(0), 81, position);
}

TEST(Random, SpreadIsUniformAndIndependent) {
  expect_uniform(run_crowd("", "spread = { xpos = 6, ypos = 6 }").sprites(0), 13 * 13, position);
  const World floats(
      Scene::parse("[[list]]\nname = 'all'\n[[sprite]]\ncount = 100000\nlists = ['all']\nspread = { xpos = "
                   "8, ypos = 8 }"));
  expect_uniform(floats.sprites(0), 16 * 16,
                 [](const SpriteState& s) { return std::pair(std::floor(s.xpos), std::floor(s.ypos)); });
}

}  // namespace
}  // namespace sparkjit::test
