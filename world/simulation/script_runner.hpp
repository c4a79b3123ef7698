#pragma once

#include "passes.hpp"

namespace sparkjit {

/// Runs programs that belong to no sprite on copies of their targets.
class ScriptRunner {
 public:
  struct Run {
    Detached* detached = nullptr;
    Word slot = 0;
    Handle target = 0;
    ScriptState outcome = ScriptState::stopped;
  };

  ScriptRunner(SimulationState& state, Passes& passes) : state_(state), passes_(passes) {}

  /// One program, for different instances. Those whose targets are dead are left as stopped.
  void run(std::span<Run> runs, NameId target);
  /// The effect's own, for the instances that are due. Those of one launch run together.
  void run_launches(std::span<const Word> due);
  void announce_end(Instance& instance, ScriptState state, const Value& label,
                    const ScriptData* sender = nullptr);

 private:
  Word read(Handle target, PropertyId id) const;
  bool converts(Handle target, PropertyId id) const;

  SimulationState& state_;
  Passes& passes_;
  std::vector<Run> runs_;
  std::vector<Detached*> programs_;
};

}  // namespace sparkjit
