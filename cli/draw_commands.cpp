#include "draw_commands.hpp"

#include <iostream>

#include "interrupt.hpp"
#include "picture_files.hpp"
#include "progress_bar.hpp"
#include "sparkjit/viewer.hpp"
#include "video.hpp"

namespace sparkjit::cli {
namespace {

struct RenderArguments {
  std::string scene, output;
  std::uint64_t steps = 0;
  std::optional<std::uint64_t> from;
  std::array<std::uint32_t, 2> size{};
  bool no_blur = false;
  WorldOptions world;
  DeviceOptions device;
};

void add_picture_options(CLI::App& command, std::array<std::uint32_t, 2>& size, DeviceOptions& device) {
  const auto read_size = [&size](const std::string& text) {
    std::vector<std::string> sides = CLI::detail::split(text, 'x');
    const auto is_side = [](std::string& side) { return whole_number(1, INT32_MAX)(side).empty(); };
    if (sides.size() != 2 || !is_side(sides[0]) || !is_side(sides[1])) {
      throw CLI::ValidationError("--size", text + " is not a width and height, such as 1280x720");
    }
    size = {static_cast<std::uint32_t>(std::stoul(sides[0])),
            static_cast<std::uint32_t>(std::stoul(sides[1]))};
  };
  command.add_option_function<std::string>("--size", read_size, "Pixels, which the scene is scaled to fit")
      ->type_name("WxH");
  command.add_option("--device", device.device, "Vulkan device: its number in `info`, or a part of its name");
  command.add_flag_callback(
      "--validate",
      [&device] { device.on_validation = [](std::string_view message) { std::cerr << message << '\n'; }; },
      "Run Vulkan's validation layer, with synchronisation checks");
}

/// Hands `keep` the picture of each step from `first` on.
void draw_steps(World& world, const RenderArguments& arguments, std::uint64_t first,
                const std::function<void(const Image&, std::uint64_t step)>& keep) {
  Renderer renderer(world.scene().stage(), arguments.device);
  ProgressBar progress(std::max<std::uint64_t>(arguments.steps, 1));
  for (std::uint64_t step = 0;; ++step) {
    InterruptGuard::throw_if_interrupted();
    progress.show(step);
    if (step >= first) {
      View view = View::of(world, arguments.size);
      view.blur = !arguments.no_blur;
      renderer.draw(world, view);
    }
    if (step < arguments.steps) world.step();  // While the device draws.
    if (step >= first) keep(renderer.picture(), step);
    if (step == arguments.steps) return;
  }
}

void render(const RenderArguments& arguments) {
  const std::string extension = CLI::detail::to_lower(std::filesystem::path(arguments.output).extension());
  const std::optional<VideoKind> kind = video_kind(extension);
  if (!kind && extension != ".png") {
    throw CLI::ValidationError("--output", "the name must end in .png, .mp4, .webm or .gif");
  }
  const NamePattern pattern(arguments.output);
  const bool takes_many = kind || pattern.is_numbered();
  const std::uint64_t first =
      arguments.from.value_or(takes_many && arguments.steps > 0 ? 1 : arguments.steps);
  if (first > arguments.steps) throw CLI::ValidationError("--from", "it must not be past --steps");
  if (first < arguments.steps && !takes_many) {
    throw CLI::ValidationError("--from",
                               "several pictures need a numbered name, such as f-%04d.png, or a video");
  }

  World world(Scene::load(arguments.scene), arguments.world);
  const std::vector<std::filesystem::path>& inputs = world.scene().files();
  const InterruptGuard guard;
  if (!kind) {
    // A bad path is better found before the steps than after.
    check_not_input(pattern.name(first), inputs);
    check_writable(pattern.name(first));
    draw_steps(world, arguments, first, [&](const Image& picture, std::uint64_t step) {
      check_not_input(pattern.name(step), inputs);
      save_png(picture, PendingFile(pattern.name(step), PendingFile::Leftovers::keep));
    });
  } else {
    check_not_input(arguments.output, inputs);
    Video video(arguments.output, *kind, View::of(world, arguments.size).size, world.scene().stage().rate);
    draw_steps(world, arguments, first, [&](const Image& picture, std::uint64_t) { video.add(picture); });
    video.finish();
  }
  throw_run_errors(world);
}

/// Into the working folder, under the first free name.
std::string save_screenshot(const Image& picture, const std::filesystem::path& scene) {
  for (int number = 1;; ++number) {
    const std::string name = fmt::format("{}-{:03}.png", scene.stem().string(), number);
    if (std::filesystem::exists(name)) continue;
    save_png(picture, PendingFile(name));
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
    std::vector<Diagnostic> faults = view_scene(*scene, *options);
    if (!faults.empty()) throw Error(std::move(faults));
  });
}

void add_render_command(CLI::App& app) {
  const auto arguments = std::make_shared<RenderArguments>();
  CLI::App& command =
      *app.add_subcommand("render", "Draw a scene to PNG pictures or a video, with no display");
  command.add_option("scene", arguments->scene, "Scene file")->required();
  command.add_option("--steps", arguments->steps, "Last step to draw")->required()->transform(whole_number());
  command.add_option("-o,--output", arguments->output, "out.png, f-%04d.png, out.mp4, out.webm or out.gif")
      ->required();
  command.add_option("--from", arguments->from, "First step of a sequence or video (default: 1)")
      ->transform(whole_number());
  command.add_flag("--no-blur", arguments->no_blur, "Draw every list without its blur");
  add_picture_options(command, arguments->size, arguments->device);
  add_world_options(command, arguments->world);
  command.callback([arguments] { render(*arguments); });
}

std::string describe_vulkan() {
  const std::vector<std::string> devices = vulkan_devices();
  if (devices.empty()) return "none";
  std::string text = devices[0];
  for (std::size_t index = 0; devices.size() > 1 && index < devices.size(); ++index) {
    text += fmt::format("\n  --device {}: {}", index, devices[index]);
  }
  return text;
}

}  // namespace sparkjit::cli
