#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sparkjit/options.hpp"
#include "sparkjit/view.hpp"

namespace sparkjit {

/// The Vulkan devices that can draw, the best first. Empty when there is no driver.
std::vector<std::string> vulkan_devices();

/// When a Vulkan device sums the light of an additive list's small sprites in a compute pass.
enum class ComputePass {
  automatic,  ///< On a graphics card, when there are enough of them to gain by it.
  always,
  never,
};

struct DeviceOptions {
  /// "cpu" for sparkjit's own rasteriser, an index into `vulkan_devices()`, or a part of a name in any case.
  /// Empty for `default_device()`; or for the best Vulkan device, if another option asks for Vulkan.
  std::string device;
  /// If set, the Khronos validation layer runs with its synchronisation checks and reports here.
  std::function<void(std::string_view message)> on_validation;
  /// Copies sprites to the device's own memory, as for a discrete card, even where it shares the host's.
  bool force_staging = false;
  /// Sprites lie in buffers of at most this size, or of the device's range if that is less.
  std::uint32_t buffer_bytes = 32U << 20;
  ComputePass compute = ComputePass::automatic;
  unsigned threads = 0;     ///< That rasterise or upload. 0 for all cores.
  Isa isa = Isa::native;    ///< Of the rasteriser.
  std::uint32_t depth = 8;  ///< Bits for each part of a picture's pixels: 8 or 16.
};

class PictureSource;

/// The name of the best graphics card that can blend floats, or else "cpu".
std::string default_device();

/// Draws pictures with no display. Use a renderer from one thread at a time.
class Renderer {
 public:
  /// Throws `Error` if there is no such device, or the stage's images do not fit it.
  explicit Renderer(const Stage& stage, const DeviceOptions& options = {});
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  /// Call this before drawing another world, even one of the same scene: the renderer knows the
  /// blocks that it has already sent by their versions, which only one world keeps apart.
  void set_stage(const Stage& stage);

  /// Starts a picture, and returns while a Vulkan device draws it. The world may change at once.
  void draw(const World& world, const View& view);
  void draw(const BlockSource& blocks, const View& view);
  /// Waits until the device has drawn every picture.
  void finish();
  /// Waits for the last picture and copies it out.
  Image picture();

  DrawStatistics statistics() const;

 private:
  std::unique_ptr<PictureSource> source_;
};

}  // namespace sparkjit
