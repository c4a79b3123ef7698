#pragma once

#include "common.hpp"

// Each adds a subcommand whose callback does the work, and throws `Error` if that fails.
namespace sparkjit::cli {

void add_run_command(CLI::App& app);
void add_check_command(CLI::App& app);
void add_compile_command(CLI::App& app);
void add_info_command(CLI::App& app);
void add_view_command(CLI::App& app);
void add_render_command(CLI::App& app);

}  // namespace sparkjit::cli
