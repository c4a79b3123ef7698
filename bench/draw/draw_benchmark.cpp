// Times whole frames of 1280 by 720, from the sprites' columns until the picture is finished. The ways of
// drawing take turns, so that they meet the same noise.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>

#include "baseline.hpp"
#include "processor.hpp"
#include "sparkjit/mesher.hpp"
#include "sparkjit/world.hpp"
#include "stopwatch.hpp"

namespace sparkjit::bench {
namespace {

struct Options {
  std::size_t sprites = 1'000'000;
  int repeats = 5, steps = 300;
  std::vector<std::string> scenes;
  unsigned threads = 0;
  std::string cases, ways;
};

struct Case {
  std::string name;
  Look look;
  ListStyle style;
};

/// It fades to nothing at its edge, so that hard and soft edges draw it alike.
Image make_texture() {
  Image image{16, 16};
  for (int y = 0; y < 16; ++y) {
    for (int x = 0; x < 16; ++x) {
      const int depth = std::min({x, y, 15 - x, 15 - y});
      for (const int part : {16 * x, 16 * y, 255 * (x / 4 % 2), 32 * depth}) image.rgba.push_back(part);
    }
  }
  return image;
}

std::vector<Case> cases() {
  const Blur followers{Blur::even_followers(4), 1};
  const Look dot{.color = {1, 0.5F, 0.25F, 0.5F}};
  return {{"8 px, alpha", dot},
          {"2 px, additive, followers",
           {.size = {2, 2}, .color = {1, 0.5F, 0.25F, 0.04F}},
           {.blend = Blend::add, .blur = followers}},
          {"16 px, textured, turned", {.shape = Shape::image, .size = {16, 16}}},
          {"8 px, alpha, followers", dot, {.blur = followers}},
          {"8 px, alpha, shutter", dot, {.blur = {.history = 1, .shutter = 1}}}};
}

struct Way {
  std::string name;
  std::function<void()> draw;
  std::vector<double> milliseconds;

  double median() {
    std::ranges::sort(milliseconds);
    return milliseconds[milliseconds.size() / 2];
  }
};

/// The baseline has no followers, so it is given a quad for each.
void copy_with_followers(const Swarm& swarm, const Stage& stage, Swarm& quads) {
  quads.xpos.clear();
  quads.ypos.clear();
  quads.angles = swarm.angles;
  std::vector<Follower> copies = stage.lists[0].blur.followers;
  copies.insert(copies.begin(), Follower{});
  for (std::size_t n = 0; n < swarm.xpos.size(); ++n) {
    for (const Follower& copy : copies) {
      const auto steps = static_cast<float>(copy.offset * stage.rate / 15);
      quads.xpos.push_back(swarm.xpos[n] + steps * (swarm.xpos[n] - swarm.past_x[n]));
      quads.ypos.push_back(swarm.ypos[n] + steps * (swarm.ypos[n] - swarm.past_y[n]));
    }
  }
}

/// Where the baseline can draw the same picture, it must.
void check_baseline(Stage stage) {
  stage.lists[0].blur = {};
  const Swarm swarm(20'000, !stage.images.empty());
  Baseline baseline(stage, swarm.xpos.size());
  baseline.draw(swarm);
  Renderer renderer(stage, {.device = "cpu"});
  renderer.draw(swarm.blocks(), View::of(stage));
  const Image theirs = baseline.picture(), ours = renderer.picture();
  double sum = 0;
  for (std::size_t index = 0; index < ours.rgba.size(); ++index)
    sum += std::abs(ours.rgba[index] - theirs.rgba[index]);
  if (sum > 0.5 * static_cast<double>(ours.rgba.size()))
    throw Error("the baseline and the rasteriser draw different pictures");
}

void time_case(const Case& which, const Options& options) {
  Stage stage{.size = {width, height}, .lists = {which.style}, .looks = {which.look}};
  if (which.look.shape == Shape::image) stage.images = {make_texture()};
  const View view = View::of(stage);
  const std::size_t copies = options.sprites * (1 + which.style.blur.followers.size());
  Swarm swarm(options.sprites, !stage.images.empty()), quads(0, false);

  std::vector<Way> ways;
  const auto is_wanted = [&](const std::string& name) {
    return name.find(options.ways) != std::string::npos;
  };
  const bool has_baseline = is_wanted("baseline") && which.style.blur.shutter == 0;
  if (has_baseline) {
    check_baseline(stage);
    ways.push_back(
        {"baseline", [&, baseline = std::make_shared<Baseline>(stage, copies)] { baseline->draw(quads); }});
  }
  const auto add_renderer = [&](const std::string& name, DeviceOptions device) {
    device.threads = options.threads;
    if (!is_wanted(name)) return;
    ways.push_back({name, [&, renderer = std::make_shared<Renderer>(stage, device)] {
                      renderer->draw(swarm.blocks(), view);
                      renderer->finish();
                    }});
  };
  for (const Isa isa : instruction_sets())
    add_renderer(fmt::format("cpu {}", to_string(isa)), {.device = "cpu", .isa = isa});
  add_renderer("vulkan quads", {.device = "0", .compute = ComputePass::never});
  if (which.style.blend == Blend::add)
    add_renderer("vulkan compute", {.device = "0", .compute = ComputePass::always});
  for (const Isa isa : instruction_sets()) {
    const std::string name = fmt::format("vertices {}", to_string(isa));
    if (!is_wanted(name) || copies > Mesher::max_quads) continue;
    ways.push_back({name, [&, mesher = std::make_shared<Mesher>(
                                  stage, MesherOptions{.threads = options.threads, .isa = isa})] {
                      mesher->build(swarm.blocks(), view);
                    }});
  }

  // The first frames compile shaders and touch memory.
  for (int frame = -2; frame < options.repeats; ++frame) {
    swarm.step();
    if (has_baseline) copy_with_followers(swarm, stage, quads);
    for (Way& way : ways) {
      const drawing::Stopwatch stopwatch;
      way.draw();
      if (frame >= 0) way.milliseconds.push_back(1000 * stopwatch.seconds());
    }
  }
  for (Way& way : ways) {
    fmt::print("| {} | {} | {:.2f} | {:.2f} | {} |\n", which.name, way.name, way.median(),
               way.median() * 1e6 / static_cast<double>(copies),
               has_baseline ? fmt::format("{:.1f}", ways[0].median() / way.median()) : "");
  }
}

/// Draws some steps of a scene in each way.
void time_scene(const std::string& path, const Options& options) {
  World world(Scene::load(path), {.threads = options.threads});
  for (int step = 0; step < options.steps; ++step) world.step();
  for (const std::string device : {"cpu", "0"}) {
    Way way{device == "cpu" ? "cpu" : "vulkan"};
    if (way.name.find(options.ways) == std::string::npos) continue;
    Renderer renderer(world.stage(), {.device = device, .threads = options.threads});
    for (int frame = -2; frame < options.repeats; ++frame) {
      world.step();
      const drawing::Stopwatch stopwatch;
      renderer.draw(world, View::of(world));
      renderer.finish();
      if (frame >= 0) way.milliseconds.push_back(1000 * stopwatch.seconds());
    }
    fmt::print("| {} | {} | {:.2f} | | |\n", path, way.name, way.median());
  }
}

/// Steps and draws a world on the default device, as a game does: the next step is made while a card draws.
void time_world(const Options& options) {
  World world(Scene::parse(fmt::format(R"x(size = [1280, 720]
      max_sprites = {0}
      list = [{{ name = "stars", blend = "add", blur = "followers" }}]
      [[sprite]]
      lists = ["stars"]
      count = {0}
      xpos = 640
      ypos = 360
      spread = {{ xpos = 640, ypos = 360, xvel = 300, yvel = 300 }}
      size = 2
      color = "#ff80400a"
      motion = "(while true (set! xvel (+ xvel (* 0.004 (- 640 xpos)))) (set! yvel (+ yvel (* 0.012 (- 360 ypos)))))")x",
                                       options.sprites)),
              {.backend = BackendKind::jit, .threads = options.threads});
  Renderer renderer(world.stage(), {.threads = options.threads});
  const auto play = [&](int frames) {
    const drawing::Stopwatch stopwatch;
    for (int frame = 0; frame < frames; ++frame) {
      world.step();
      renderer.draw(world, View::of(world));
    }
    renderer.finish();
    return 1000 * stopwatch.seconds() / frames;
  };
  play(3 * options.repeats);
  const double milliseconds = play(3 * options.repeats);
  fmt::print("| world, stepped and drawn | {} | {:.2f} | {:.2f} | |\n", default_device(), milliseconds,
             milliseconds * 1e6 / static_cast<double>(5 * options.sprites));
}

}  // namespace
}  // namespace sparkjit::bench

int main(int argc, char** argv) try {
  using namespace sparkjit::bench;
  Options options;
  CLI::App app("Times frames on the processor and with Vulkan, beside one quad for each instance");
  app.add_option("-s,--sprites", options.sprites)->check(CLI::PositiveNumber);
  app.add_option("-r,--repeats", options.repeats)->check(CLI::PositiveNumber);
  app.add_option("-t,--threads", options.threads);
  app.add_option("-c,--cases", options.cases, "Only those whose names have this in them");
  app.add_option("-w,--ways", options.ways, "Only those whose names have this in them");
  app.add_option("scenes", options.scenes, "Scene files to draw, in place of the cases");
  app.add_option("--steps", options.steps, "That those make first");
  CLI11_PARSE(app, argc, argv);

  fmt::print(
      "| Sprites | Way | Milliseconds | Nanoseconds a copy | Times the baseline's speed |\n| --- | --- | "
      "---: | ---: | ---: |\n");
  for (const std::string& scene : options.scenes) time_scene(scene, options);
  if (!options.scenes.empty()) return 0;
  for (const Case& which : cases()) {
    if (which.name.find(options.cases) != std::string::npos) time_case(which, options);
  }
  if (std::string_view("world").find(options.cases) != std::string_view::npos) time_world(options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
