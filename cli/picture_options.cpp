#include "picture_options.hpp"

#include <iostream>

namespace sparkjit::cli {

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
  command.add_option("--device", device.device,
                     "cpu, or a Vulkan device: its number in `info`, or a part of its name");
  add_choice(
      command, "--compute", device.compute,
      {{"auto", ComputePass::automatic}, {"always", ComputePass::always}, {"never", ComputePass::never}},
      "When Vulkan sums small additive sprites in a compute pass (default: auto)");
  command.add_flag_callback(
      "--validate",
      [&device] { device.on_validation = [](std::string_view message) { std::cerr << message << '\n'; }; },
      "Draw with Vulkan, under its validation layer with synchronisation checks");
}

DeviceOptions like_world(DeviceOptions device, const WorldOptions& world) {
  device.threads = world.threads;
  device.isa = world.isa;
  return device;
}

}  // namespace sparkjit::cli
