#pragma once

#include <memory>

#include "device.hpp"

struct GLFWwindow;

namespace sparkjit::gpu {

/// A GLFW window with a Vulkan surface. There can be one at a time.
class Window {
 public:
  /// Throws `Error` when there is no display.
  Window(std::array<std::uint32_t, 2> size, const DeviceOptions& options);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  GLFWwindow* handle() const { return window_.get(); }
  VkInstance instance() const { return instance_; }
  VkSurfaceKHR surface() const { return surface_; }

  /// In pixels. Zero while the window is minimised.
  VkExtent2D extent() const;
  /// Handles events, waiting for one up to `seconds`, and returns the GLFW codes of the keys pressed.
  std::vector<int> poll(double seconds);
  void set_title(const std::string& title);
  bool is_closed() const;

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  Library library_;
  Instance instance_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  Handle<VkInstance, VkSurfaceKHR, vkDestroySurfaceKHR> surface_;
  std::vector<int> keys_;
  std::string title_;
};

}  // namespace sparkjit::gpu
