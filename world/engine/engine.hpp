#pragma once

#include "instances.hpp"
#include "list_views.hpp"

namespace sparkjit {

/// A world as it was at one moment.
struct CheckpointData {
  std::weak_ptr<const void> world;
  std::vector<std::optional<Simulation::Snapshot>> simulations;  // By place.
  std::map<std::string, std::uint64_t> instance_names;
  FaultLog faults;
  std::vector<SentCommand> commands;
  std::uint64_t steps = 0, next_event = 0;
};

/// A world: the simulations of its scene and its effects, and the order in which they take their turns.
class Engine {
 public:
  /// Empty until it is started or restored. `scene` must outlive it.
  Engine(const Effect& scene, BackendMaker backends, const WorldOptions& options);

  void start(std::uint64_t seed);
  /// Stops what the host's words began, while the world is still whole. It then refuses calls.
  void close();

  WorldContext& context() { return context_; }
  Simulations& simulations() { return simulations_; }
  Simulation& scene() { return simulations_.scene(); }
  Instances& instances() { return instances_; }
  ListViews& views() { return views_; }

  void step();
  /// Outside a step.
  void run_pass(Handle single, ListId list);
  std::optional<Value> evaluate(std::string_view source, const ScriptOptions& options);
  void set_parameter(std::string_view name, const Value& value);
  void deliver(std::string_view name, const Value& payload);
  /// While no id of a program or a name is in a caller's hands.
  void collect_if_due(Simulation& simulation) {
    if (simulation.growth().is_collection_due() && running_commands_ == 0) collect_now(simulation);
  }

  void checkpoint(CheckpointData& checkpoint);
  void rewind(const CheckpointData& checkpoint);

  std::uint64_t steps = 0;  // Without those of prewarming.

 private:
  void run_commands();
  void collect_now(Simulation& simulation);

  WorldContext context_;
  Simulations simulations_;
  Instances instances_{simulations_, context_};
  ListViews views_{simulations_, instances_, context_.access};
  std::shared_ptr<const void> identity_ = std::make_shared<char>();
  int running_commands_ = 0;
};

}  // namespace sparkjit
