#pragma once

#include <vulkan/vulkan_core.h>

#include <memory>

#include "sparkjit/renderer.hpp"

namespace sparkjit {

/// Where the host draws, on a device of Vulkan 1.1 or later. No feature or extension is needed. The subpass
/// has one colour attachment, in which premultiplied colours blend as stored. A depth attachment is neither
/// tested nor written.
struct VulkanTarget {
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  VkRenderPass pass = VK_NULL_HANDLE;  ///< It must outlive the painter. Any compatible pass can be drawn in.
  std::uint32_t subpass = 0;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
};

/// Records the drawing of one world into the host's command buffers, and never submits or waits. Destroy it
/// once the device has finished its frames. Failures throw `Error`.
class VulkanPainter {
 public:
  VulkanPainter(const VulkanTarget& target, const Stage& stage);
  VulkanPainter(VulkanPainter&& other) noexcept;
  VulkanPainter& operator=(VulkanPainter&& other) noexcept;
  ~VulkanPainter();

  /// Once a frame, outside a render pass: sends what has changed, after which the world may change again.
  /// The frame before last must have finished, and every command buffer given here must be submitted.
  DrawStatistics prepare(VkCommandBuffer commands, const World& world, const View& view);
  /// Inside the subpass, with the viewport and scissor set. It binds its own pipelines, descriptor sets,
  /// push constants and index buffer.
  void draw(VkCommandBuffer commands) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sparkjit
