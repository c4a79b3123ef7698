#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "../simulation.hpp"
#include "sparkjit/options.hpp"

namespace sparkjit::bench {

/// A workload written by hand, without the engine.
struct Peer {
  std::string workload;
  std::string name;
  /// Takes the `count` of the workload's scene.
  std::function<std::unique_ptr<Simulation>(int count)> start;
};

std::vector<Peer> peers();

/// The `tick` of a sprite whose peer does not keep one.
inline constexpr int no_age = -1;

/// Reads and writes the 32-bit columns that the peers of a workload do, with next to no arithmetic.
std::function<void()> memory_sweep(const std::string& workload, int sprites);

/// The instruction set that the peers were compiled for.
Isa peer_isa();
/// The widest vectors in it, by name.
const char* peer_vectors();

/// The command that compiles ISPC's fountain, or nothing in a build without ISPC.
std::vector<std::string> ispc_fountain_command();

}  // namespace sparkjit::bench
