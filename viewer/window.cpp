#include "window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include "sparkjit/error.hpp"

namespace sparkjit::gpu {
namespace {

[[noreturn]] void fail_to_open() {
  const char* cause = nullptr;
  glfwGetError(&cause);
  throw Error(fmt::format("cannot open a window ({}); `sparkjit render` draws without one",
                          cause == nullptr ? "no cause given" : cause));
}

/// Empty when there is no driver, which making the instance then reports.
std::span<const char* const> surface_extensions() {
  std::uint32_t count = 0;
  const char** names = glfwGetRequiredInstanceExtensions(&count);
  return {names, count};
}

/// Shrinks a size, keeping its shape, until the window fits the work area once the system has scaled it.
std::array<std::uint32_t, 2> fit_to_screen(std::array<std::uint32_t, 2> size, GLFWmonitor* monitor) {
  constexpr double title_bar = 48;  // Its true height is not known before there is a window.
  int width = 0, height = 0;
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
  float across = 1, down = 1;
  glfwGetMonitorContentScale(monitor, &across, &down);
  const double share = std::min(1.0 * width / across / size[0], (1.0 * height / down - title_bar) / size[1]);
  if (!(share > 0 && share < 1)) return size;
  for (std::uint32_t& side : size) side = std::max(side * share + 1e-6, 1.0);
  return size;
}

GLFWwindow* open_window(std::array<std::uint32_t, 2> size) {
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) size = fit_to_screen(size, monitor);
  GLFWwindow* window =
      glfwCreateWindow(static_cast<int>(size[0]), static_cast<int>(size[1]), "", nullptr, nullptr);
  if (window == nullptr) fail_to_open();
  return window;
}

}  // namespace

Window::Library::Library() {
  if (glfwInit() == GLFW_FALSE) fail_to_open();
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(std::array<std::uint32_t, 2> size, const DeviceOptions& options)
    : instance_(options, surface_extensions()), window_(open_window(size), glfwDestroyWindow) {
  VkSurfaceKHR surface = VK_NULL_HANDLE;
  check(glfwCreateWindowSurface(instance_, handle(), nullptr, &surface), "draw in a window");
  surface_ = {instance_, surface};
  glfwSetWindowUserPointer(handle(), &keys_);
  glfwSetKeyCallback(handle(), [](GLFWwindow* window, int key, int, int action, int) {
    const bool repeats = key == GLFW_KEY_LEFT || key == GLFW_KEY_RIGHT;
    if (action == GLFW_PRESS || (action == GLFW_REPEAT && repeats)) {
      static_cast<std::vector<int>*>(glfwGetWindowUserPointer(window))->push_back(key);
    }
  });
}

VkExtent2D Window::extent() const {
  if (glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_TRUE) return {};
  int width = 0, height = 0;
  glfwGetFramebufferSize(handle(), &width, &height);
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

std::vector<int> Window::poll(double seconds) {
  if (seconds > 0) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
  return std::exchange(keys_, {});
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle(), title.c_str());
}

bool Window::is_closed() const { return glfwWindowShouldClose(handle()) == GLFW_TRUE; }

}  // namespace sparkjit::gpu
