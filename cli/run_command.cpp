#include <chrono>

#include "command_feed.hpp"
#include "commands.hpp"
#include "interrupt.hpp"
#include "sparkjit/pending_file.hpp"
#include "state_json.hpp"

namespace sparkjit::cli {
namespace {

enum class Dump { none, last, every };

struct RunArguments {
  std::string scene, save, load, commands;
  std::uint64_t steps = 0;
  Dump dump = Dump::none;
  bool events = false;
  WorldOptions world{.trails = Trails::none};
};

/// Times steps and nothing else. Reading the clock costs as much as a small step, so it runs on until
/// there is something else to do.
class StepTimer {
 public:
  StepTimer(const World& world, bool waits_for_compiler)
      : world_(world), waits_for_compiler_(waits_for_compiler) {
    resume();
  }

  void leave_out(const std::function<void()>& other_work) {
    seconds_ = seconds();
    other_work();
    resume();
  }

  double seconds() const {
    const double compiling = compile_seconds() - compile_seconds_;
    return seconds_ + std::max(0.0, std::chrono::duration<double>(Clock::now() - start_).count() - compiling);
  }

 private:
  using Clock = std::chrono::steady_clock;

  double compile_seconds() const { return waits_for_compiler_ ? world_.statistics().compile_seconds : 0; }
  void resume() {
    compile_seconds_ = compile_seconds();
    start_ = Clock::now();
  }

  const World& world_;
  bool waits_for_compiler_;
  double seconds_ = 0, compile_seconds_ = 0;
  Clock::time_point start_;
};

/// The loaded world is not among the inputs, so a run may go on in one file.
void check_save(const RunArguments& arguments, const Scene& scene) {
  std::vector<std::filesystem::path> inputs = scene.files();
  if (!arguments.commands.empty()) inputs.push_back(CommandFeed::file_of(arguments.commands));
  check_not_input(arguments.save, inputs);
  check_writable(arguments.save);
}

void run(const RunArguments& arguments) {
  const Scene scene = Scene::load(arguments.scene);
  if (!arguments.save.empty()) check_save(arguments, scene);
  WorldOptions options = arguments.world;
  // A picture of the saved world has its blur.
  if (!arguments.save.empty()) options.trails = Trails::blurred;
  World world = start_world(scene, arguments.load, options);
  const std::uint64_t steps_before = world.statistics().steps;
  std::optional<CommandFeed> feed;
  if (!arguments.commands.empty()) feed.emplace(arguments.commands, steps_before);

  const InterruptGuard guard;
  StepTimer timer(world, options.backend == BackendKind::compiled);
  const auto carry_out_commands = [&](std::uint64_t step) {
    feed->run_due(world, step);
    // The step would forget the events that they caused.
    if (arguments.events) print_events(world);
  };
  if (feed && arguments.steps == 0) timer.leave_out([&] { carry_out_commands(steps_before); });
  for (std::uint64_t made = 0; made < arguments.steps; ++made) {
    InterruptGuard::throw_if_interrupted();
    const std::uint64_t step = steps_before + made + 1;
    if (feed) timer.leave_out([&] { carry_out_commands(step); });
    world.step();
    if (arguments.events) timer.leave_out([&] { print_events(world); });
    if (arguments.dump == Dump::every) timer.leave_out([&] { print_state(world); });
  }
  const double step_seconds = timer.seconds();
  if (!arguments.save.empty()) world.save(arguments.save);
  if (arguments.dump == Dump::last) print_state(world);
  print_summary(world, step_seconds);

  throw_run_errors(world, feed ? feed->faults() : std::vector<Diagnostic>());
}

}  // namespace

void add_run_command(CLI::App& app) {
  const auto arguments = std::make_shared<RunArguments>();
  CLI::App& command = *app.add_subcommand("run", "Make steps without drawing, and print the result as JSON");
  command.add_option("scene", arguments->scene, "Scene file")->required();
  command.add_option("--steps", arguments->steps, "Steps to make; with --load, further steps")
      ->required()
      ->transform(whole_number());
  add_choice(command, "--dump", arguments->dump, {{"last", Dump::last}, {"every", Dump::every}},
             "Print every sprite after the last step, or after every step");
  command.add_flag("--events", arguments->events, "Print the events that programs emit");
  command.add_option("--save", arguments->save, "Save the world here after the last step");
  add_world_options(command, arguments->world);
  add_input_options(command, arguments->load, arguments->commands);
  command.callback([arguments] { run(*arguments); });
}

}  // namespace sparkjit::cli
