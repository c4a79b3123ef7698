#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sparkjit/block.hpp"
#include "sparkjit/stage.hpp"

namespace sparkjit {

class World;

/// The Vulkan devices that can draw, the default one first. Empty when there is no driver.
std::vector<std::string> vulkan_devices();

struct DeviceOptions {
  /// An index into `vulkan_devices()`, or a part of a name in any case. Empty for the default.
  std::string device;
  /// If set, the Khronos validation layer runs with its synchronisation checks and reports here.
  std::function<void(std::string_view message)> on_validation;
  /// Copies sprites to the device's own memory, as for a discrete card, even where it shares the host's.
  bool force_staging = false;
  /// Sprites lie in buffers of at most this size, or of the device's range if that is less.
  std::uint32_t buffer_bytes = 32U << 20;
};

/// What one picture shows.
struct View {
  std::array<std::uint32_t, 2> size{};  ///< In pixels.
  std::array<float, 2> center{};        ///< The place in the world at the picture's middle.
  float zoom = 1;                       ///< Pixels for one unit of the world.
  float rotation = 0;                   ///< As `Camera::rotation`.
  /// Shows the moment this much of a step ago, from 0 to 1. Needs `Trails::all`.
  float lag = 0;
  bool blur = true;

  /// The stage through its own camera, scaled to fit a picture of `size`, by default the stage's.
  static View of(const Stage& stage, std::array<std::uint32_t, 2> size = {});
  /// The same, centred on the sprite that the camera follows.
  static View of(const World& world, std::array<std::uint32_t, 2> size = {});

  /// The place in the world under a point of the picture.
  std::array<float, 2> to_world(std::array<float, 2> pixel) const;
};

/// Shows the blocks of one list in draw order, as `World::visit_drawn` does.
using BlockSource = std::function<void(std::size_t list, const std::function<void(const BlockView&)>&)>;

/// What the last picture cost.
struct DrawStatistics {
  std::uint64_t sprites = 0;
  std::uint64_t draws = 0;
  std::uint64_t bytes_sent = 0;
  double submit_seconds = 0;  ///< Uploading, recording and submitting; not waiting for the device.
};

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

  /// Starts a picture and returns while the device draws it. The world may change at once.
  void draw(const World& world, const View& view);
  void draw(const BlockSource& blocks, const View& view);
  /// Waits until the device has drawn every picture.
  void finish();
  /// Waits for the last picture and copies it out.
  Image picture();

  DrawStatistics statistics() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sparkjit
