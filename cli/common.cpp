#include "common.hpp"

#include <fmt/format.h>

#include <charconv>

#include "sparkjit/inspect.hpp"

namespace sparkjit::cli {

CLI::Validator whole_number(std::uint64_t least, std::uint64_t most) {
  const auto check = [=](std::string& text) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value < least || value > most) {
      return fmt::format("{} is not a whole number from {} to {}", text, least, most);
    }
    text = std::to_string(value);
    return std::string();
  };
  return {check, ""};
}

std::vector<std::pair<std::string, Isa>> isa_choices() {
  std::vector<std::pair<std::string, Isa>> choices;
  for (const Isa choice : {Isa::native, Isa::sse2, Isa::avx2, Isa::avx512, Isa::neon})
    choices.emplace_back(to_string(choice), choice);
  return choices;
}

void add_world_options(CLI::App& command, WorldOptions& options) {
  add_choice(command, "--backend", options.backend,
             {{"jit", BackendKind::jit},
              {"interp", BackendKind::interpreter},
              {"eval", BackendKind::evaluator},
              {"compiled", BackendKind::compiled}},
             "jit (default) evaluates until its kernels are compiled; compiled waits for them; eval never "
             "compiles; interp is the reference");
  add_choice(command, "--isa", options.isa, isa_choices(), "Instruction set (default: native)");
  command.add_option("--threads", options.threads, "Threads to use (default: all cores)")
      ->transform(whole_number(1, UINT32_MAX));
  command.add_option("--seed", options.seed, "Random seed, in place of the scene's")
      ->transform(whole_number());
}

void add_input_options(CLI::App& command, std::string& load, std::string& commands) {
  command.add_option("--load", load, "Go on from a saved world of this scene")->excludes("--seed");
  command.add_option("--commands", commands, "File of JSON commands, one a line; - for standard input");
}

World start_world(const Scene& scene, const std::string& load, const WorldOptions& options) {
  return load.empty() ? World(scene, options) : World::load(scene, load, options);
}

void throw_run_errors(const World& world, std::vector<Diagnostic> faults) {
  std::ranges::move(world.errors(), std::back_inserter(faults));
  if (!faults.empty()) throw Error(std::move(faults));
}

}  // namespace sparkjit::cli
