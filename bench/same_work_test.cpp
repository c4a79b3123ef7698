// A peer draws other random numbers than the engine, so the two are compared as samples.

#include <gtest/gtest.h>

#include <cmath>

#include "peers/peers.hpp"
#include "workloads.hpp"

namespace sparkjit::bench {
namespace {

constexpr int size = 50'000;
constexpr double standard_errors = 4.5;
/// Early, while a single instruction shows, and late, when the guardians have met their extents.
constexpr std::array checked_steps = {1, 2, 11, 30, 71, 250};

using Sprites = std::vector<SpriteState>;
using Property = std::function<double(const SpriteState&)>;

const std::array<std::pair<const char*, Property>, 6> properties = {{
    {"xpos", &SpriteState::xpos},
    {"ypos", &SpriteState::ypos},
    {"xvel", &SpriteState::xvel},
    {"yvel", &SpriteState::yvel},
    {"frame", &SpriteState::frame},
    {"tick", &SpriteState::tick},
}};

struct Estimate {
  double mean = 0;
  double squared_error = 0;
};

Estimate estimate(const Sprites& sprites, const Property& property) {
  const auto count = static_cast<double>(sprites.size());
  double sum = 0, squares = 0;
  for (const SpriteState& sprite : sprites) sum += property(sprite);
  for (const SpriteState& sprite : sprites) squares += std::pow(property(sprite) - sum / count, 2);
  return {sum / count, squares / count / count};
}

void expect_same_mean(const Sprites& actual, const Sprites& expected, const Property& property,
                      double family) {
  const Estimate a = estimate(actual, property), b = estimate(expected, property);
  EXPECT_NEAR(a.mean, b.mean, standard_errors * std::sqrt(family * (a.squared_error + b.squared_error)));
}

/// Up to `family` sprites come from one parent, and so count as one draw.
void expect_alike(const Sprites& actual, const Sprites& expected, double family) {
  ASSERT_FALSE(expected.empty());
  // A count of random births varies by less than its square root.
  EXPECT_NEAR(actual.size(), expected.size(), standard_errors * std::sqrt(2 * family * expected.size()));
  for (const auto& named : properties) {
    if (named.first == std::string_view("tick") && actual[0].tick == no_age) continue;
    SCOPED_TRACE(named.first);
    const Property& property = named.second;
    expect_same_mean(actual, expected, property, family);
    SCOPED_TRACE("its spread");
    const double middle = estimate(expected, property).mean;
    expect_same_mean(
        actual, expected, [&](const SpriteState& s) { return std::pow(property(s) - middle, 2); }, family);
  }
}

class SameWork : public testing::TestWithParam<const char*> {};

TEST_P(SameWork, EachPeerMatchesTheEngine) {
  const std::string workload = GetParam();
  const ScaledScene scene = scaled_scene(workload, size);

  std::vector<std::pair<std::string, std::unique_ptr<Simulation>>> rivals;
  for (const Peer& peer : peers()) {
    if (peer.workload == workload) rivals.emplace_back(peer.name, peer.start(scene.count));
  }
  if (rivals.empty() && ispc_fountain_command().empty()) GTEST_SKIP() << "its peer needs ISPC";
  ASSERT_FALSE(rivals.empty());

  EngineSimulation engine(load_workload(workload, size), BackendKind::compiled, 1);
  int step = 0;
  for (const int checked : checked_steps) {
    engine.warm(checked - step);
    for (const auto& [name, rival] : rivals) {
      SCOPED_TRACE(name + " at step " + std::to_string(checked));
      for (int i = step; i < checked; ++i) rival->step();
      expect_alike(rival->sprites(), engine.sprites(), workload == "rockets" ? std::min(checked, 90) : 1);
    }
    step = checked;
  }
}

INSTANTIATE_TEST_SUITE_P(Peers, SameWork,
                         testing::Values("ballistic", "fountain", "embers", "flicker", "swirl", "hunters",
                                         "guardians", "drift", "sparks", "smoke", "rockets", "rain-map",
                                         "rain-boxes"),
                         [](const auto& test) { return std::to_string(test.index); });

/// Sizes are the denominator of every time, so each scene must hold what its size says.
TEST(Workloads, HoldAboutTheirSize) {
  for (const Workload& workload : workloads) {
    SCOPED_TRACE(workload.name);
    EngineSimulation engine(load_workload(workload.name, size), BackendKind::compiled, 1);
    engine.warm(workload.warm_steps);
    // A spark's last update is the one that destroys it.
    EXPECT_NEAR(engine.sprites().size(), 0.975 * size, 0.04 * size);
  }
}

}  // namespace
}  // namespace sparkjit::bench
