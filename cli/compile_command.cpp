#include "commands.hpp"
#include "output.hpp"
#include "sparkjit/ahead_of_time.hpp"
#include "sparkjit/inspect.hpp"
#include "sparkjit/pending_file.hpp"

namespace sparkjit::cli {
namespace {

struct Arguments {
  std::string scene, output;
  std::optional<Listing> listing = Listing::ir;  // None for an object file.
  Isa isa = Isa::native;
  ObjectOptions object;
};

void check_usage(const Arguments& arguments, const CLI::App& command) {
  if (!arguments.listing && arguments.output.empty()) throw CLI::ValidationError("--emit obj needs -o FILE");
  if (arguments.listing && (command.count("--symbol") + command.count("--steps") > 0 ||
                            arguments.object.instruction_sets.size() > 1)) {
    throw CLI::ValidationError("--symbol, --steps and a second --isa go only with --emit obj");
  }
}

std::string generate(const Scene& scene, const Arguments& arguments) {
  if (!arguments.listing) return compile_object(scene, arguments.object);
  return list_kernels(scene, *arguments.listing, arguments.isa);
}

void compile(const Arguments& arguments) {
  const Scene scene = Scene::load(arguments.scene);
  if (arguments.output.empty()) return print(generate(scene, arguments));
  check_not_input(arguments.output, scene.files());
  const PendingFile file(arguments.output);
  file.write(generate(scene, arguments));
  file.commit();
}

}  // namespace

void add_compile_command(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand("compile", "Show or write the code that a scene's programs become");
  command.add_option("scene", arguments->scene, "Scene file")->required();
  add_choice(
      command, "--emit", arguments->listing,
      {{"ir", Listing::ir}, {"llvm", Listing::llvm}, {"asm", Listing::assembly}, {"obj", std::nullopt}},
      "Our own IR (default), LLVM's, assembly, or an object file to link into a game");
  command.add_option("-o,--output", arguments->output, "File to write (default: standard output)");
  add_choice(command, "--isa", arguments->isa, isa_choices(),
             "Instruction set (default: native). An object may have several, with commas between "
             "(default: all of this architecture)")
      ->delimiter(',')
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->each([arguments](const std::string& word) {
        const auto choices = isa_choices();
        arguments->object.instruction_sets.push_back(
            std::ranges::find(choices, word, &std::pair<std::string, Isa>::first)->second);
      });
  command.add_option("--symbol", arguments->object.symbol, "What the object defines")->capture_default_str();
  command
      .add_option("--steps", arguments->object.trial_steps,
                  "Steps of a trial run that finds the object's fastest kernels")
      ->transform(whole_number())
      ->capture_default_str();
  command.callback([arguments, &command] {
    check_usage(*arguments, command);
    compile(*arguments);
  });
}

}  // namespace sparkjit::cli
