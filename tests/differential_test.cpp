#include <oneapi/tbb/global_control.h>

#include <cstdlib>

#include "random_scene.hpp"
#include "support.hpp"

namespace sparkjit::test {
namespace {

/// What a renderer reads of one sprite.
using Drawn = std::vector<std::uint32_t>;

std::vector<Drawn> drawn(const World& world, std::size_t list) {
  std::vector<Drawn> sprites;
  world.visit(list, [&](const BlockView& block) {
    std::vector<ColumnView> columns{block.xpos, block.ypos, block.frame, block.tick, block.look};
    columns.insert(columns.end(), block.past.begin(), block.past.end());
    for (std::uint32_t lane = 0; lane < block.lanes; ++lane) {
      if (!block.is_live(lane)) continue;
      Drawn& sprite = sprites.emplace_back();
      for (const ColumnView& column : columns)
        sprite.push_back(std::isnan(column[lane]) ? 1 : column.bits(lane));
    }
  });
  return sprites;
}

std::vector<Drawn> sorted(std::vector<Drawn> sprites) {
  std::ranges::sort(sprites);
  return sprites;
}

/// Every JIT mode must have the interpreter's state, and the draw order of the other JIT modes.
void expect_agreement(const std::string& text, const std::vector<WorldOptions>& jit_modes, int steps) {
  SCOPED_TRACE(text);
  const Scene scene = Scene::parse(text);
  World reference(scene, {.backend = BackendKind::interpreter});
  std::vector<World> worlds;
  worlds.reserve(jit_modes.size());
  for (const WorldOptions& mode : jit_modes) worlds.emplace_back(scene, mode);

  for (int n = 1; n <= steps; ++n) {
    reference.step();
    for (World& world : worlds) {
      SCOPED_TRACE(testing::Message()
                   << "step " << n << " on " << testing::PrintToString(jit_modes[&world - worlds.data()]));
      world.step();
      ASSERT_EQ(world.statistics().live, reference.statistics().live);
      ASSERT_EQ(world.statistics().updates, reference.statistics().updates);
      ASSERT_EQ(world.hash(), reference.hash());
      ASSERT_EQ(run_errors(world), run_errors(reference));
    }
  }
  for (std::size_t list = 0; list < scene.stage().lists.size(); ++list) {
    const std::vector<Drawn> first = drawn(worlds[0], list);
    ASSERT_TRUE(sorted(first) == sorted(drawn(reference, list))) << "list " << list;
    for (const World& world : worlds)
      ASSERT_TRUE(drawn(world, list) == first) << "the order of list " << list;
  }
}

std::vector<WorldOptions> instruction_sets() {
  std::vector<WorldOptions> modes = every_mode();
  modes.erase(modes.begin());
  return modes;
}

/// A longer hunt sets SPARKJIT_SEED to try other scenes.
std::uint32_t first_seed() {
  const char* const chosen = std::getenv("SPARKJIT_SEED");
  return chosen != nullptr ? 1000 * std::stoul(chosen) : 0;
}

TEST(Differential, AgreesAtEveryCountFrom0To70) {
  for (int count = 0; count <= 70 && !HasFailure(); ++count) {
    expect_agreement(random_scene(first_seed() + count, count), instruction_sets(), 12);
  }
}

TEST(Differential, AgreesOnLargeBlocks) {
  for (int n = 0; n < 24 && !HasFailure(); ++n) {
    expect_agreement(random_scene(first_seed() + 100 + n, 250 + n * n * 16), instruction_sets(), 10);
  }
}

TEST(Differential, AgreesAtAnyThreadCount) {
  const tbb::global_control allow_more_than_the_cores(tbb::global_control::max_allowed_parallelism, 5);
  for (int n = 0; n < 4 && !HasFailure(); ++n) {
    expect_agreement(random_scene(first_seed() + 200 + n, 150'000),
                     {{.threads = 1}, {.threads = 2}, {.threads = 5}}, 4);
  }
}

}  // namespace
}  // namespace sparkjit::test
