#pragma once

#include <array>
#include <string>
#include <utility>

#include "simulation.hpp"

namespace sparkjit::bench {

struct Workload {
  const char* name;
  int warm_steps;         ///< Enough to reach the steady state, and so to compile every kernel.
  const char* yardstick;  ///< For a workload with no peers: the one that it should cost as little as.
};

inline constexpr auto workloads = std::to_array<Workload>({
    {"ballistic", 24},
    {"fountain", 48},
    {"embers", 96},
    {"flicker", 24},
    {"crowd", 48, "fountain"},
    {"spawner", 48, "fountain"},
    {"swirl", 24},
    {"hunters", 144},
    {"guardians", 144},
    {"drift", 24},
    {"sparks", 96},
    {"smoke", 24},
    {"rockets", 144},
    {"rain-map", 144},
    {"rain-boxes", 144},
});

struct ScaledScene {
  std::string text;
  int count = 0;  ///< Of sprites or emitters, as the text has it.
};

/// The workload's scene with about `size` sprites to update in each step, emitters apart.
ScaledScene scaled_scene(const std::string& workload, int size);
Scene load_workload(const std::string& workload, int size);

/// The engine, on the instruction set that the peers were compiled for.
class EngineSimulation final : public Simulation {
 public:
  EngineSimulation(Scene scene, BackendKind backend, unsigned threads);

  void step() override { world_.step(); }
  /// Those of the scene's last list.
  std::vector<SpriteState> sprites() const override;

  /// Throws if a program met a fault, since a program that has stopped costs nothing.
  void warm(int steps);
  Statistics statistics() const { return world_.statistics(); }

 private:
  World world_;
};

}  // namespace sparkjit::bench
