#include "sparkjit/viewer.hpp"

#include <fmt/format.h>

#include "controls.hpp"
#include "overlay.hpp"
#include "picture_source.hpp"
#include "swapchain.hpp"
#include "window_picture.hpp"

namespace sparkjit {
namespace gpu {
namespace {

/// Paces the loop where the display does not: with no vertical sync, or while the window is hidden.
constexpr double shortest_frame = 1.0 / 250, hidden_frame = 1.0 / 30;

class Viewer {
 public:
  Viewer(const Scene& scene, const std::filesystem::path& path, const ViewerOptions& options)
      : name_(path.filename().string()),
        options_(options),
        window_(View::of(scene.stage(), options.size).size, options.device),
        device_(window_.instance(), names_the_rasteriser(options.device.device) ? "" : options.device.device,
                window_.surface()),
        swapchain_(device_, window_.surface()),
        picture_(WindowPicture::make(device_, swapchain_.pass(), options.device)),
        player_(scene, path, options.world, device_.gpu.stage_limits()),
        controls_(player_),
        frames_(device_),
        overlay_(window_, device_, swapchain_.pass(), frames_) {
    player_.paused = options.paused;
    player_.last_step = options.last_step.value_or(UINT64_MAX);
  }

  std::vector<Diagnostic> run() {
    Stopwatch frame;
    bool shown = true;
    do {
      for (const int key : window_.poll((shown ? shortest_frame : hidden_frame) - frame.seconds()))
        controls_.press(key);
      // The device is still drawing the last picture while these steps are made.
      player_.update(std::exchange(frame, {}).seconds());
      if (auto stage = player_.take_new_stage()) {
        frames_.finish();
        picture_->set_stage(player_.world().stage(), std::move(*stage));
      }
      shown = show_picture();
      if (shown && std::exchange(controls_.wants_screenshot, false)) take_screenshot();
      window_.set_title(title());
    } while (!window_.is_closed() && !controls_.wants_to_close && player_.step() < player_.last_step);
    return player_.world().errors();
  }

 private:
  std::string title() const {
    std::string text = name_;
    if (player_.paused && !player_.is_busy()) text += fmt::format(", paused at step {}", player_.step());
    if (!player_.load_error().empty()) text += ", not reloaded";
    return text + " - sparkjit";
  }

  bool show_picture() {
    VkCommandBuffer commands = frames_.begin();
    const Target* target = swapchain_.acquire(frames_, window_.extent());
    if (target == nullptr) return false;
    size_ = {target->extent().width, target->extent().height};
    overlay_.begin();
    controls_.follow_pointer(size_);
    controls_.show(drawn_);
    Overlay::end();

    const Stopwatch stopwatch;
    drawn_ = picture_->prepare(frames_, commands, player_.world(), controls_.view(size_));
    target->begin(commands, {});
    picture_->show(commands);
    drawn_.submit_seconds = stopwatch.seconds();
    Overlay::draw(commands);
    vkCmdEndRenderPass(commands);
    swapchain_.present(frames_);
    return true;
  }

  /// Draws the picture again, without the panel.
  void take_screenshot() {
    if (!options_.on_screenshot) return;
    try {
      Renderer renderer(player_.world().stage(), options_.device);
      renderer.draw(player_.world(), controls_.view(size_));
      controls_.announce(options_.on_screenshot(renderer.picture()));
    } catch (const Error& error) {
      controls_.announce(error.what());
    }
  }

  std::string name_;
  const ViewerOptions& options_;
  Window window_;
  Device device_;
  Swapchain swapchain_;
  std::unique_ptr<WindowPicture> picture_;
  Player player_;
  Controls controls_;
  Frames frames_;
  Overlay overlay_;
  std::array<std::uint32_t, 2> size_{};
  DrawStatistics drawn_;
};

}  // namespace
}  // namespace gpu

std::vector<Diagnostic> view_scene(const std::filesystem::path& path, const ViewerOptions& options) {
  return gpu::Viewer(Scene::load(path), path, options).run();
}

}  // namespace sparkjit
