#pragma once

#include "frames.hpp"
#include "window.hpp"

namespace sparkjit::gpu {

/// Dear ImGui, joined to a window and a render pass.
class Overlay {
 public:
  Overlay(const Window& window, const Device& device, VkRenderPass pass, Frames& frames);
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;
  ~Overlay();

  /// Widgets are made between `begin` and `end`.
  void begin();
  static void end();
  /// Inside the pass, after `end`.
  static void draw(VkCommandBuffer commands);

 private:
  const Window& window_;
  const Device& device_;
  Owned<VkDescriptorPool, vkDestroyDescriptorPool> pool_;
  float font_scale_;  ///< The screen's scale when the font was made.
};

}  // namespace sparkjit::gpu
