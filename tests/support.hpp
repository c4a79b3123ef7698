#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "sparkjit/world.hpp"

namespace sparkjit {

void PrintTo(const SpriteState& sprite, std::ostream* out);
void PrintTo(const WorldOptions& options, std::ostream* out);
void PrintTo(const Value& value, std::ostream* out);

}  // namespace sparkjit

namespace sparkjit::test {

/// The interpreter, then compiled kernels and the evaluator on each instruction set that this processor has.
std::vector<WorldOptions> every_mode();
/// The interpreter and native kernels, compiled and evaluated.
std::vector<WorldOptions> each_backend();
std::string mode_name(const testing::TestParamInfo<WorldOptions>& mode);

/// A test that runs on each back end.
class OnEachBackend : public testing::TestWithParam<WorldOptions> {
 protected:
  /// The scene after `steps` steps.
  static World run(const std::string& scene, int steps);
};

// NOLINTBEGIN(bugprone-macro-parentheses): the name of a class cannot have them.
#define SPARKJIT_ON_EACH_BACKEND(Suite)                                                \
  class Suite : public sparkjit::test::OnEachBackend {};                               \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(sparkjit::test::each_backend()), \
                           sparkjit::test::mode_name)
// NOLINTEND(bugprone-macro-parentheses)

void step(World& world, int steps);
/// Fails the test if the sprite is dead.
SpriteState named(const World& world, const std::string& name);
bool is_alive(const World& world, const std::string& name);
/// What loading the scene reports, or nothing.
std::string load_errors(const std::string& scene);
std::string run_errors(const World& world);
/// What the call is refused with, or nothing.
std::string refusal(const std::function<void()>& call);
/// The names of the events of the last step and since.
std::vector<std::string> event_names(const World& world);

/// The sprites of a list that a picture shows.
std::vector<SpriteState> drawn_sprites(const World& world, const std::string& list);
std::string replaced(std::string text, const std::string& from, const std::string& to);
std::string repeated(const std::string& text, int times);

/// A sanitizer has a heap of its own, keeps freed memory, and reserves more than any `ulimit` allows.
#ifdef SPARKJIT_SANITIZED
inline constexpr bool can_measure_memory = false;
#else
inline constexpr bool can_measure_memory = true;
#endif
double resident_bytes();

/// A folder that lasts as long as this does.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string path(const std::string& name) const { return folder_ / name; }
  /// Returns its path.
  std::string write(const std::string& name, const std::string& text) const;

 private:
  std::filesystem::path folder_;
};

std::string read_file(const std::filesystem::path& path);

struct Outcome {
  int status = 0;  // Minus the signal, if one ended it.
  std::string out, err;
};

/// Finds the first word on the `PATH`.
Outcome run_program(const std::vector<std::string>& words, const std::string& input = "");
/// Runs the built command. `setup` is for bash, in the same process; the arguments stay text.
Outcome run_command(std::vector<std::string> arguments, const std::string& input = "",
                    const std::string& setup = "");

}  // namespace sparkjit::test
