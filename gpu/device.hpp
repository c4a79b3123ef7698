#pragma once

#include <memory>
#include <span>
#include <string>

#include "handle.hpp"
#include "sparkjit/renderer.hpp"

namespace sparkjit::gpu {

/// What drawing needs to know of a device. It owns nothing, so it can describe a host's device too.
struct Gpu {
  VkDevice device = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};
};

class Instance {
 public:
  /// Throws `Error` when there is no driver.
  explicit Instance(const DeviceOptions& options, std::span<const char* const> extensions = {});
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  operator VkInstance() const { return instance_; }

 private:
  std::function<void(std::string_view)> on_validation_;
  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

/// A logical device with one queue, which draws and, given a surface, presents.
class Device {
 public:
  Device(VkInstance instance, std::string_view wanted, VkSurfaceKHR surface = VK_NULL_HANDLE);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  operator VkDevice() const { return gpu.device; }

  Gpu gpu;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  std::uint32_t queue_family = 0;
  VkQueue queue = VK_NULL_HANDLE;
};

}  // namespace sparkjit::gpu
