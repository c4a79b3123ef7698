#include "draw_commands.hpp"

// Takes the place of draw_commands.cpp in a build without the renderer.
namespace sparkjit::cli {
namespace {

void add_refusal(CLI::App& app, const std::string& name) {
  app.add_subcommand(name, "Not in this build, which has no renderer")->allow_extras()->callback([] {
    throw Error("this build has no renderer: configure it with -DSPARKJIT_RENDERER=ON");
  });
}

}  // namespace

void add_view_command(CLI::App& app) { add_refusal(app, "view"); }
void add_render_command(CLI::App& app) { add_refusal(app, "render"); }
std::string describe_vulkan() { return "none, as this build has no renderer"; }

}  // namespace sparkjit::cli
