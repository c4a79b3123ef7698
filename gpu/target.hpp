#pragma once

#include "frames.hpp"
#include "memory.hpp"

namespace sparkjit::gpu {

/// Not an sRGB format, because colours blend as stored. Windows have this order of channels.
inline constexpr VkFormat picture_format = VK_FORMAT_B8G8R8A8_UNORM;

using RenderPass = Owned<VkRenderPass, vkDestroyRenderPass>;

/// A pass that clears one image, or keeps what another such pass left, and draws in it. Passes of one format
/// can share pipelines and targets.
RenderPass make_render_pass(VkDevice device, VkFormat format, VkImageLayout final_layout,
                            VkAttachmentLoadOp load = VK_ATTACHMENT_LOAD_OP_CLEAR);

/// Throws `Error` for a size that the device does not allow.
VkExtent2D allowed_extent(const Gpu& gpu, VkExtent2D extent);

/// An image that a pass draws in.
class Target {
 public:
  Target(VkDevice device, VkRenderPass pass, VkImageView view, VkExtent2D extent);

  /// Begins its own pass or another, with a viewport that covers the image.
  void begin(VkCommandBuffer commands, const Color& background, VkRenderPass pass = VK_NULL_HANDLE) const;
  VkExtent2D extent() const { return extent_; }

 private:
  VkRenderPass pass_;
  VkExtent2D extent_;
  Owned<VkFramebuffer, vkDestroyFramebuffer> framebuffer_;
};

/// A target with no window, which can be read back.
class Canvas {
 public:
  /// Throws `Error` for a size that the device does not allow.
  Canvas(const Gpu& gpu, VkExtent2D extent, VkFormat format = picture_format);

  const Target& target() const { return target_; }
  /// Waits for what was drawn, and returns it.
  Image read(Frames& frames) const;

 private:
  VkFormat format_;
  Texture texture_;
  RenderPass pass_;
  Target target_;
  Buffer pixels_;
};

}  // namespace sparkjit::gpu
