#include <fmt/format.h>

#include <random>

#include "drawing.hpp"
#include "processor.hpp"
#include "triangles.hpp"

namespace sparkjit::test {
namespace {

/// Of the parts of two pictures' pixels, in 255ths.
struct Difference {
  double mean = 0;
  double share_over_two = 0;
};

Difference difference(const Image& one, const Image& other) {
  Difference result;
  for (std::size_t index = 0; index < one.rgba.size(); ++index) {
    const int gap = std::abs(one.rgba[index] - other.rgba.at(index));
    result.mean += gap / static_cast<double>(one.rgba.size());
    result.share_over_two += gap > 2 ? 1 / static_cast<double>(one.rgba.size()) : 0;
  }
  return result;
}

/// The bounds are those that docs/drawing.md states.
class Agreement : public testing::Test {
 protected:
  Agreement() {
    for (const Isa isa : instruction_sets())
      ways_.emplace_back(to_string(isa), Renderer({}, {.device = "cpu", .isa = isa}));
    for (const ComputePass compute : {ComputePass::never, ComputePass::always}) {
      DeviceOptions options = validated();
      options.compute = compute;
      ways_.emplace_back(compute == ComputePass::never ? "quads" : "compute", Renderer({}, options));
    }
  }

  void expect_alike(const World& world, const View& view) {
    std::optional<Image> first;
    for (auto& [name, renderer] : ways_) {
      const Image picture = picture_of(renderer, world.stage(), world, view);
      if (!first) first = picture;
      const Difference found = difference(*first, picture);
      EXPECT_LT(found.mean, 0.1) << name;
      EXPECT_LT(found.share_over_two, 0.003) << name;
    }
    summed_ += ways_.back().second.statistics().summed;

    Stage stage = world.stage();
    stage.post.reset();
    const Image expected = picture_of(ways_[0].second, stage, world, view);
    const bool is_exact = ++pictures_ % 2 == 0;
    Mesher mesher(stage, {.premultiplied = is_exact,
                          .float_colors = is_exact || world.stage().post,
                          .isa = instruction_sets()[pictures_ % instruction_sets().size()]});
    EXPECT_LT(
        difference(expected, draw_triangles(mesher, mesher.build(world, view), view, stage.background)).mean,
        2)
        << "vertices";
  }

  std::uint64_t summed_ = 0;

 private:
  static Image picture_of(Renderer& renderer, const Stage& stage, const World& world, const View& view) {
    renderer.set_stage(stage);
    renderer.draw(world, view);
    return renderer.picture();
  }

  std::vector<std::pair<std::string, Renderer>> ways_;
  std::size_t pictures_ = 0;
};

TEST_F(Agreement, OnTheExamples) {
  for (const auto& entry : std::filesystem::directory_iterator(SPARKJIT_SOURCE_DIR "/examples")) {
    if (entry.path().extension() != ".toml") continue;
    SCOPED_TRACE(entry.path());
    World world(Scene::load(entry.path()));
    for (int step = 0; step < 100; ++step) world.step();
    expect_alike(world, View::of(world, {world.stage().size[0] / 2, world.stage().size[1] / 2}));
  }
  EXPECT_GT(summed_, 0);
}

std::string random_scene(std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto one_of = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  };
  std::string scene = fmt::format("seed = {}\nsize = [157, 101]\nbackground = '#304050'\n", seed);
  scene += one_of(
      {"", "", "post = { exposure = 0.8, tonemap = 'aces', bloom = { radius = 15, threshold = 0.5 } }\n"});
  scene += one_of({"", "camera = { zoom = 0.6, rotation = 20 }\n", "camera.zoom = 1.7\n"});
  for (int list = 0; list < 3; ++list) {
    scene += fmt::format("[[list]]\nname = 'l{}'\nblend = '{}'\n", list,
                         one_of({"alpha", "add", "add", "multiply", "screen"}));
    scene += fmt::format("blur = {}\n",
                         one_of({"'none'", "'followers'", "'shutter'", "{ followers = 3, history = 3 }"}));
    scene +=
        fmt::format("[[sprite]]\nlists = ['l{}']\ncount = {}\nxpos = 78\nypos = 50\ncolor = '#e0a06080'\n",
                    list, 5 + random() % 40);
    scene +=
        "spread = { xpos = 90, ypos = 60, xvel = 200, yvel = 200, tick = 9 }\nmotion = '(while true (set! "
        "yvel (+ yvel 20)))'\n";
    scene += one_of({"", "shape = 'square'\n", "shape = 'glow'\n",
                     "image = '" SPARKJIT_SOURCE_DIR "/examples/art/star.png'\n",
                     "image = '" SPARKJIT_SOURCE_DIR "/examples/art/leaf.png'\nfilter = 'nearest'\n"});
    scene += one_of({"size = 1.3\n", "size = 7\n", "size = [15, 6]\n", "size = 33\n"});
    scene += one_of({"", "rotation = 30\n", "face_motion = true\norigin = [0.1, 0.7]\n",
                     "rotation_per_tick = 11\nscale = -1\n"});
    scene +=
        one_of({"", "ramp = { size = [[0, 0.5], [12, 1]], color = [[0, 'white'], [12, '#00ffff40']] }\n"});
  }
  return scene;
}

TEST_F(Agreement, OnRandomScenes) {
  for (std::uint32_t seed = 1; seed <= 24; ++seed) {
    SCOPED_TRACE(random_scene(seed));
    const World world = world_after(random_scene(seed), 4, {.trails = Trails::all});
    View view = View::of(world);
    view.lag = seed % 3 * 0.3F;
    view.moves.resize(seed % 2, {2, -1});
    expect_alike(world, view);
  }
  EXPECT_GT(summed_, 0);
}

}  // namespace
}  // namespace sparkjit::test
