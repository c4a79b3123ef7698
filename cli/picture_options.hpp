#pragma once

#include "common.hpp"
#include "sparkjit/renderer.hpp"

namespace sparkjit::cli {

/// `--size`, `--device`, `--compute` and `--validate`.
void add_picture_options(CLI::App& command, std::array<std::uint32_t, 2>& size, DeviceOptions& device);

/// With the threads and instruction set that were chosen for the world.
DeviceOptions like_world(DeviceOptions device, const WorldOptions& world);

}  // namespace sparkjit::cli
