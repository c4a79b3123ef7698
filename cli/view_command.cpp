#include <fmt/format.h>

#include "commands.hpp"
#include "picture_files.hpp"
#include "picture_options.hpp"
#include "sparkjit/viewer.hpp"

namespace sparkjit::cli {

#if SPARKJIT_VIEWER

namespace {

/// Into the working folder, under the first free name.
std::string save_screenshot(const Image& picture, const std::filesystem::path& scene) {
  for (int number = 1;; ++number) {
    const std::string name = fmt::format("{}-{:03}.png", scene.stem().string(), number);
    if (std::filesystem::exists(name)) continue;
    const PendingFile file(name);
    file.write(encode_png(picture));
    file.commit();
    return "Saved " + std::filesystem::absolute(name).string();
  }
}

}  // namespace

void add_view_command(CLI::App& app) {
  const auto scene = std::make_shared<std::string>();
  const auto options = std::make_shared<ViewerOptions>();
  options->on_screenshot = [scene](const Image& picture) { return save_screenshot(picture, *scene); };
  CLI::App& command = *app.add_subcommand("view", "Play a scene in a window, and reload it when it is saved");
  command.add_option("scene", *scene, "Scene file")->required();
  command.add_flag("--paused", options->paused, "Start paused, before the first step");
  command.add_option("--steps", options->last_step, "Close after this step")->transform(whole_number());
  add_picture_options(command, options->size, options->device);
  add_world_options(command, options->world);
  command.callback([scene, options] {
    options->device = like_world(options->device, options->world);
    std::vector<Diagnostic> faults = view_scene(*scene, *options);
    if (!faults.empty()) throw Error(std::move(faults));
  });
}

#else

void add_view_command(CLI::App& app) {
  app.add_subcommand("view", "Not in this build, which has no viewer")->allow_extras()->callback([] {
    throw Error("this build has no viewer: configure it with -DSPARKJIT_RENDERER=ON");
  });
}

#endif

}  // namespace sparkjit::cli
