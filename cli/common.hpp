#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <map>
#include <string>

#include "sparkjit/world.hpp"

namespace sparkjit::cli {

/// Adds an option that takes one of some words, in any letter case.
template <class Value>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Value& value,
                        const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.push_back(choice.first);
  const auto choose = [&value, choices](const std::string& word) {
    value = std::ranges::find(choices, word, &std::pair<std::string, Value>::first)->second;
  };
  return command.add_option_function<std::string>(name, choose, help)
      ->transform(CLI::IsMember(words, CLI::ignore_case));
}

/// Accepts decimal digits only, so that `010` is ten and `-1` is not a huge number.
CLI::Validator whole_number(std::uint64_t least = 0, std::uint64_t most = UINT64_MAX);

std::vector<std::pair<std::string, Isa>> isa_choices();
/// `--backend`, `--isa`, `--threads` and `--seed`.
void add_world_options(CLI::App& command, WorldOptions& options);

/// `--load` and `--commands`. Add the world's options first.
void add_input_options(CLI::App& command, std::string& load, std::string& commands);
/// From the saved world at `load`, unless that is empty.
World start_world(const Scene& scene, const std::string& load, const WorldOptions& options);

/// Throws `Error` with these faults and those that the world met while running, if there are any.
void throw_run_errors(const World& world, std::vector<Diagnostic> faults);

}  // namespace sparkjit::cli
