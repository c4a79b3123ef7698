#pragma once

#include <memory>
#include <span>
#include <string>

#include "baked_stage.hpp"
#include "handle.hpp"
#include "sparkjit/renderer.hpp"

namespace sparkjit::gpu {

using namespace drawing;

/// Light is summed in the first, and pictures of 16 bits are developed into the second.
inline constexpr VkFormat light_format = VK_FORMAT_R32G32B32A32_SFLOAT,
                          deep_format = VK_FORMAT_R16G16B16A16_UNORM;

/// What drawing needs to know of a device. It owns nothing, so it can describe a host's device too.
struct Gpu {
  VkDevice device = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};

  bool is_software() const { return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
  StageLimits stage_limits() const {
    return {properties.limits.maxImageDimension2D, properties.limits.maxTexelBufferElements};
  }
};

/// Whether it should draw, in place of the rasteriser.
bool suits(VkPhysicalDevice physical, const DeviceOptions& options);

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
