#include <fmt/format.h>

#include <cmath>

#include "backends.hpp"
#include "engine.hpp"
#include "support.hpp"

// Drag, and the eddies of a noise flow.
namespace sparkjit::test {
namespace {

const std::string noise_flow = "flow = [{ name = 'n', kind = 'noise', strength = 120, size = 70 }]\n";

Vector flow_at(Engine& engine, double x, double y) {
  return engine
      .evaluate("(flow-at (param at))",
                {.parameters = {{"at", Vector{static_cast<float>(x), static_cast<float>(y), 0}}}})
      ->vector();
}

SPARKJIT_ON_EACH_BACKEND(Drag);

TEST_P(Drag, LetsABodyCoastEquallyFarAtAnyRate) {
  for (const int rate : {2, 10, 30, 240}) {
    for (const int mass : {1, 2}) {
      const World world = run(fmt::format("rate = {}\nlist = [{{ name = 'all' }}]\nsprite = [{{ name = 'a', "
                                          "lists = ['all'], xvel = 600, drag = 3, mass = {}, motion = '' }}]",
                                          rate, mass),
                              15 * rate);
      EXPECT_NEAR(named(world, "a").xpos, 600.0 * mass / 3, 0.01) << rate;
    }
  }
}

TEST(NoiseFlow, NeitherGathersNorSpreadsAndKeepsToItsStrength) {
  const Scene scene = Scene::parse(noise_flow);
  Engine engine(scene.data(), backend_maker({}), {});
  engine.start(0);
  double squares = 0;
  for (int n = 0; n < 400; ++n) {
    const double x = n % 20 * 37.3, y = n * 2.1;
    const Vector here = flow_at(engine, x, y);
    EXPECT_LE(std::hypot(here[0], here[1]), 120);
    squares += here[0] * here[0] + here[1] * here[1];
    // Each of the two slopes is about 2.
    EXPECT_NEAR(flow_at(engine, x + 0.5, y)[0] - flow_at(engine, x - 0.5, y)[0] +
                    flow_at(engine, x, y + 0.5)[1] - flow_at(engine, x, y - 0.5)[1],
                0, 0.01);
  }
  EXPECT_GT(std::sqrt(squares / 400), 30);
}

TEST(NoiseFlow, KeepsTracersEvenlySpread) {
  World world(Scene::parse(noise_flow + "list = [{ name = 'p' }]\nsprite = [{ lists = ['p'], count = 100000, "
                                        "spread = { xpos = 600, ypos = 600 }, drag = 50, motion = '' }]"));
  step(world, 240);
  std::vector<int> cells(100);
  for (const SpriteState& tracer : world.sprites(0)) {
    if (std::abs(tracer.xpos) < 200 && std::abs(tracer.ypos) < 200)
      ++cells[static_cast<int>(tracer.xpos + 200) / 40 * 10 + static_cast<int>(tracer.ypos + 200) / 40];
  }
  // 111 in each at the start. Tracers with any mass are flung a little out of the eddies.
  double squares = 0;
  for (const int count : cells) squares += std::pow(count - 111, 2);
  EXPECT_LT(std::sqrt(squares / 100), 40);
  EXPECT_GT(std::ranges::min(cells), 10);
}

TEST(NoiseFlow, DriftsSmoothlyAfterAMonth) {
  const Scene scene = Scene::parse(noise_flow);
  Engine engine(scene.data(), backend_maker({}), {});
  engine.start(0);
  // Also across the end of the clock's cycle, which is 61,440 steps.
  for (const std::uint64_t first : {std::uint64_t{0}, std::uint64_t{61'440} * 2600 - 100}) {
    engine.scene().state().instances[0].steps = first;
    std::vector<float> speeds;
    for (int n = 0; n < 200; ++n) {
      engine.step();
      speeds.push_back(flow_at(engine, 10, 20)[0]);
    }
    for (std::size_t n = 2; n < speeds.size(); ++n)
      ASSERT_NEAR(speeds[n] - speeds[n - 1], speeds[n - 1] - speeds[n - 2], 0.03) << n;
    EXPECT_GT(std::ranges::max(speeds) - std::ranges::min(speeds), 3);
  }
}

}  // namespace
}  // namespace sparkjit::test
