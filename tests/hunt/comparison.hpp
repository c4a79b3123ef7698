#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sparkjit/world.hpp"

namespace sparkjit::test {

/// The words that random programs use. Their results do not depend on the order of calls.
Bridge random_scene_bridge();

/// What a comparison has really reached.
struct Coverage {
  std::uint64_t threaded_waves = 0;
};

/// Runs a scene on the interpreter and in each JIT mode, with the same random calls from the host, and says
/// where they first differ: in state, keys, waits, events or errors, or in draw order between the JIT modes.
/// At a random step each back end is also saved, and continued on the other, and each strays and is rewound.
/// Throws `Error` if the scene does not load.
std::optional<std::string> find_difference(const std::string& scene, std::uint32_t seed,
                                           const std::vector<WorldOptions>& jit_modes, int steps,
                                           Coverage* coverage = nullptr);

/// Removes lines and forms from a scene for as long as `still_fails` holds.
std::string shrink(std::string scene, const std::function<bool(const std::string&)>& still_fails);

/// Nothing if the back ends agree. Otherwise the difference, and the smallest scene that shows it.
std::optional<std::string> hunt(std::uint32_t seed, int count, const std::vector<WorldOptions>& jit_modes,
                                int steps, Coverage* coverage = nullptr);

}  // namespace sparkjit::test
