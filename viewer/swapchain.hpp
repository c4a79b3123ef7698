#pragma once

#include "target.hpp"

namespace sparkjit::gpu {

/// A window's images, made again whenever they stop fitting it.
class Swapchain {
 public:
  Swapchain(const Device& device, VkSurfaceKHR surface);

  VkRenderPass pass() const { return pass_; }

  /// The image to draw the frame being recorded in. Null when the window cannot show one now.
  const Target* acquire(const Frames& frames, VkExtent2D window);
  /// Submits the frame and shows its image.
  void present(Frames& frames);

 private:
  using Semaphore = Owned<VkSemaphore, vkDestroySemaphore>;
  struct Picture {
    ImageView view;
    Target target;
    Semaphore drawn;  ///< One for each image: only getting that image again proves it free.
  };

  Semaphore make_semaphore() const;
  void rebuild(VkExtent2D window);
  /// Returns whether the call that gave `result` worked.
  bool note(VkResult result, std::string_view action);

  const Device& device_;
  VkSurfaceKHR surface_;
  VkSurfaceFormatKHR format_;
  RenderPass pass_;
  Owned<VkSwapchainKHR, vkDestroySwapchainKHR> swapchain_;
  std::vector<Picture> pictures_;
  std::array<Semaphore, frames_in_flight> acquired_;
  VkExtent2D built_for_{};
  bool stale_ = true;
  std::uint32_t current_ = 0;
};

}  // namespace sparkjit::gpu
