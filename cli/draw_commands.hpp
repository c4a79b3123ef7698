#pragma once

#include "common.hpp"

namespace sparkjit::cli {

void add_view_command(CLI::App& app);
void add_render_command(CLI::App& app);

/// What `info` says of Vulkan: the default device, then every choice for `--device` if there are several.
std::string describe_vulkan();

}  // namespace sparkjit::cli
