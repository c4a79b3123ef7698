#include "drawing.hpp"

#include "processor.hpp"

namespace sparkjit::test {
namespace {

std::optional<Renderer> the_renderer;

/// Ends the renderer while the validation layer can still fail the run for a leak.
struct EndRenderer : testing::Environment {
  void TearDown() override { the_renderer.reset(); }
};
const testing::Environment* const end_renderer = testing::AddGlobalTestEnvironment(new EndRenderer);

/// Calls `visit` with each pixel's centre and its red, from 0 to 1.
void for_each_red(const Image& image, const std::function<void(double x, double y, double red)>& visit) {
  for (int y = 0; y < static_cast<int>(image.height); ++y) {
    for (int x = 0; x < static_cast<int>(image.width); ++x) visit(x + 0.5, y + 0.5, red(image, x, y) / 255.0);
  }
}

}  // namespace

DeviceOptions validated() {
  return {.on_validation = [](std::string_view message) { ADD_FAILURE() << message; }};
}

DeviceOptions chosen_way() {
  const char* const given = std::getenv("DRAWN_BY");
  const std::string_view way = given != nullptr ? given : "quads";
  DeviceOptions options = validated();
  options.compute = way == "compute" ? ComputePass::always : ComputePass::never;
  if (way == "quads" || way == "compute") return options;
  options.device = "cpu";
  for (const Isa isa : instruction_sets()) {
    if (to_string(isa) == way) options.isa = isa;
  }
  return options;
}

Renderer& shared_renderer(const Stage& stage) {
  if (!the_renderer) return the_renderer.emplace(stage, chosen_way());
  the_renderer->set_stage(stage);
  return *the_renderer;
}

World world_after(const std::string& scene, int steps, const WorldOptions& options) {
  World world(Scene::parse(scene), options);
  for (int step = 0; step < steps; ++step) world.step();
  return world;
}

Image draw(const World& world, const View& view) {
  shared_renderer(world.scene().stage()).draw(world, view);
  return the_renderer->picture();
}

Image draw(const std::string& scene, int steps) {
  const World world = world_after(scene, steps);
  return draw(world, View::of(world));
}

Pixel pixel(const Image& image, int x, int y) {
  const std::uint8_t* parts = &image.rgba.at((y * image.width + x) * 4);
  return {parts[0], parts[1], parts[2], parts[3]};
}

double total_red(const Image& image) {
  double total = 0;
  for_each_red(image, [&](double, double, double red) { total += red; });
  return total;
}

std::array<double, 2> red_centroid(const Image& image) {
  const double total = total_red(image);
  std::array<double, 2> mean{};
  for_each_red(image, [&](double x, double y, double red) {
    mean = {mean[0] + x * red / total, mean[1] + y * red / total};
  });
  return mean;
}

BlockView& Blocks::add(std::vector<float> xpos, std::vector<float> ypos) {
  const auto lanes = static_cast<std::uint32_t>(xpos.size());
  return views.emplace_back(BlockView{.lanes = lanes,
                                      .live_count = lanes,
                                      .version = views.size(),
                                      .xpos = floats(std::move(xpos)),
                                      .ypos = floats(std::move(ypos)),
                                      .angle = shared(0),
                                      .scale = shared(1)});
}

BlockSource Blocks::source() const {
  return [this](std::size_t list, const auto& visitor) {
    if (list == 0) std::ranges::for_each(views, visitor);
  };
}

Image Blocks::draw(Renderer& target, const View& view) const {
  target.draw(source(), view);
  return target.picture();
}

}  // namespace sparkjit::test
