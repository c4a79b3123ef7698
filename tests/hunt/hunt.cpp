#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>

#include <chrono>

#include "comparison.hpp"
#include "dice.hpp"
#include "sparkjit/inspect.hpp"

// sparkjit_hunt SECONDS [FIRST_SEED]: compares the back ends on random scenes, and prints the first that
// differs.
int main(int argc, char** argv) try {
  using namespace sparkjit;
  if (argc < 2) throw std::invalid_argument("usage: sparkjit_hunt SECONDS [FIRST_SEED]");
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(std::stoi(argv[1]));
  const auto first = static_cast<std::uint32_t>(argc > 2 ? std::stoul(argv[2]) : 1000);
  const tbb::global_control allow_more_than_the_cores(tbb::global_control::max_allowed_parallelism, 5);
  std::vector<WorldOptions> modes;
  for (const Isa isa : system_info().instruction_sets) {
    for (const BackendKind backend : {BackendKind::compiled, BackendKind::evaluator}) {
      const auto n = static_cast<unsigned>(modes.size());
      modes.push_back({.backend = backend,
                       .isa = isa,
                       .threads = n % 5 + 1,
                       .testing = {.compiles_every_script = n != 2,
                                   .threads_for_any_wave = true,
                                   .evaluated_calls = 3 * n,
                                   .any_path_is_hot = n == 2}});
    }
  }

  std::uint32_t seed = first;
  for (; std::chrono::steady_clock::now() < end; ++seed) {
    test::Dice dice(seed);
    const bool is_large = dice.one_in(150);
    const int count = is_large ? 60'000 : dice.between(0, dice.one_in(5) ? 1200 : 70);
    if (seed % 500 == 0) fmt::print(stderr, "at seed {}\n", seed);
    if (const std::optional<std::string> difference = test::hunt(seed, count, modes, is_large ? 5 : 16)) {
      fmt::print("{}\n", *difference);
      return 1;
    }
  }
  fmt::print("{} scenes agree, seeds {} to {}\n", seed - first, first, seed - 1);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
