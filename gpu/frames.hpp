#pragma once

#include <array>

#include "device.hpp"

namespace sparkjit::gpu {

/// The host records one frame while the device draws the one before.
inline constexpr std::uint32_t frames_in_flight = 2;

/// Command buffers that are used in turn. Its end waits for the device, so declare it after
/// everything that its commands use.
class Frames {
 public:
  explicit Frames(const Device& device);
  Frames(const Frames&) = delete;
  Frames& operator=(const Frames&) = delete;
  ~Frames() { vkDeviceWaitIdle(device_); }

  /// Waits for the frame that last used the next command buffer, and starts recording in it.
  VkCommandBuffer begin();
  /// `before` is waited for ahead of drawing, and `after` is signalled at the end.
  void submit(VkSemaphore before = VK_NULL_HANDLE, VkSemaphore after = VK_NULL_HANDLE);
  /// Waits for everything submitted.
  void finish() const;
  /// Which of the `frames_in_flight` is being recorded.
  std::uint32_t slot() const { return slot_; }

 private:
  const Device& device_;
  Owned<VkCommandPool, vkDestroyCommandPool> pool_;
  std::array<VkCommandBuffer, frames_in_flight> commands_{};
  std::array<Owned<VkFence, vkDestroyFence>, frames_in_flight> done_;
  std::array<bool, frames_in_flight> is_in_flight_{};
  std::uint32_t slot_ = 0;
};

}  // namespace sparkjit::gpu
