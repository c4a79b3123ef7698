#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "sparkjit/error.hpp"
#include "sparkjit/options.hpp"
#include "sparkjit/renderer.hpp"

namespace sparkjit {

struct ViewerOptions {
  WorldOptions world;  ///< The viewer sets `trails` itself.
  DeviceOptions device;
  std::array<std::uint32_t, 2> size{};  ///< Of the window at first. By default, the scene's.
  bool paused = false;
  std::optional<std::uint64_t> last_step;  ///< The window closes once it has shown this step.
  /// Keeps a screenshot, and returns a line to show in the window. It may throw `Error`.
  std::function<std::string(const Image&)> on_screenshot;
};

/// Plays a scene in a window until that is closed, and reloads the scene whenever its files change.
/// Returns the faults that the last world met while running. Throws `Error` if the scene is bad at the
/// start, or there is no display or device. Call it from the main thread.
std::vector<Diagnostic> view_scene(const std::filesystem::path& path, const ViewerOptions& options = {});

}  // namespace sparkjit
