#pragma once

#include "frames.hpp"

namespace sparkjit::gpu {

/// Draws a world for a window: with Vulkan, or on the processor and then copied.
class WindowPicture {
 public:
  static std::unique_ptr<WindowPicture> make(const Device& device, VkRenderPass pass,
                                             const DeviceOptions& options);
  virtual ~WindowPicture() = default;

  /// The device must be idle.
  virtual void set_stage(const Stage& stage, BakedStage baked) = 0;
  /// Outside a render pass.
  virtual DrawStatistics prepare(const Frames& frames, VkCommandBuffer commands, const World& world,
                                 const View& view) = 0;
  /// Inside the window's pass.
  virtual void show(VkCommandBuffer commands) = 0;
};

}  // namespace sparkjit::gpu
