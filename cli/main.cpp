#include <csignal>
#include <iostream>

#include "commands.hpp"
#include "sparkjit/inspect.hpp"

namespace {

constexpr int failure = 1, wrong_usage = 2;

int run_command(int argc, char** argv) {
  using namespace sparkjit::cli;
  CLI::App app("A particle engine that compiles tiny sprite programs to SIMD code", "sparkjit");
  app.require_subcommand(1);
  app.set_version_flag("--version", [] { return sparkjit::system_info().version; });
  add_view_command(app);
  add_render_command(app);
  add_run_command(app);
  add_check_command(app);
  add_compile_command(app);
  add_info_command(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : wrong_usage;
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  // A closed pipe is then an error with a message, like any other failed write.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    return run_command(argc, argv);
  } catch (const sparkjit::Error& error) {
    const bool names_file = !error.diagnostics().empty() && !error.diagnostics()[0].file.empty();
    std::cerr << (names_file ? "" : "sparkjit: ") << error.what() << '\n';
  } catch (const std::bad_alloc&) {
    std::cerr << "sparkjit: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "sparkjit: " << error.what() << '\n';
  }
  return failure;
}
