#pragma once

#include <gmock/gmock.h>

#include <deque>

#include "sparkjit/renderer.hpp"
#include "sparkjit/world.hpp"

namespace sparkjit::test {

/// Options under which any message of the validation layer fails the test.
DeviceOptions validated();
/// Validated Vulkan quads, or what DRAWN_BY in the environment names: compute, cpu, avx2 or sse2.
DeviceOptions chosen_way();
/// One renderer for all tests, since compiling pipelines is most of their time.
Renderer& shared_renderer(const Stage& stage);

World world_after(const std::string& scene, int steps, const WorldOptions& options = {});
Image draw(const World& world, const View& view);
/// The picture of a scene's text after some steps.
Image draw(const std::string& scene, int steps = 0);

using Pixel = std::array<int, 4>;

Pixel pixel(const Image& image, int x, int y);
inline int red(const Image& image, int x, int y) { return pixel(image, x, y)[0]; }
/// The red of the whole picture, in fully red pixels.
double total_red(const Image& image);
/// The mean place of the red.
std::array<double, 2> red_centroid(const Image& image);

/// Devices may round differently, by one in 255.
inline auto is_level(double share) {
  return testing::AllOf(testing::Ge(share * 255 - 1.01), testing::Le(share * 255 + 1.01));
}
inline auto is_color(double red, double green, double blue, double alpha = 1) {
  return testing::ElementsAre(is_level(red), is_level(green), is_level(blue), is_level(alpha));
}
inline auto is_place(double x, double y, double within = 0.05) {
  return testing::ElementsAre(testing::DoubleNear(x, within), testing::DoubleNear(y, within));
}

/// Blocks made by hand, for columns that would take a long program to get.
class Blocks {
 public:
  static ColumnView shared(float value) {
    return {.base = std::bit_cast<std::uint32_t>(value), .is_float = true};
  }
  ColumnView floats(std::vector<float> values) {
    return {floats_.emplace_back(std::move(values)).data(), 0, 4, true};
  }
  ColumnView integers(std::vector<std::int32_t> values) {
    return {integers_.emplace_back(std::move(values)).data(), 0, 4};
  }
  std::span<const ColumnView> keep(std::vector<ColumnView> columns) {
    return spans_.emplace_back(std::move(columns));
  }

  /// Adds a block of unturned, unscaled sprites to list 0.
  BlockView& add(std::vector<float> xpos, std::vector<float> ypos);
  BlockSource source() const;
  /// Draws with a renderer that already has the stage.
  Image draw(Renderer& renderer, const View& view) const;
  Image draw(const Stage& stage) const { return draw(shared_renderer(stage), View::of(stage)); }

  std::deque<BlockView> views;

 private:
  std::deque<std::vector<float>> floats_;
  std::deque<std::vector<std::int32_t>> integers_;
  std::deque<std::vector<ColumnView>> spans_;
};

/// 64 by 64 and black, with one list and one look: a white square of 8 pixels.
inline Stage square_stage() { return {.size = {64, 64}, .lists = {{}}, .looks = {{.shape = Shape::square}}}; }

}  // namespace sparkjit::test
