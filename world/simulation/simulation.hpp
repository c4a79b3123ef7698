#pragma once

#include "host_sprites.hpp"
#include "host_words.hpp"

namespace sparkjit {

/// One effect in one world: all of its instances, whose sprites share blocks and kernels. The scene itself is
/// a simulation with one instance. What is here is the same for every back end, so it is written once.
class Simulation final : private Environment {
 public:
  struct Snapshot {
    std::shared_ptr<const Growth::Snapshot> catalog;
    std::unique_ptr<SpriteSnapshot> sprites;
    SpriteIds::State ids;
    InstanceTable instances;
    Globals::Snapshot globals;
    Scripts::Snapshot scripts;
    std::vector<HostSprites::Move> moves;
    std::uint64_t passes = 0;
  };

  /// It has no instance yet.
  Simulation(const Effect& effect, std::uint32_t place, Simulation* parent, WorldContext& world);

  SimulationState& state() { return state_; }
  Growth& growth() { return growth_; }
  Scripts& scripts() { return scripts_; }
  HostSprites& sprites() { return sprites_; }

  /// With no sprites, parameters or scripts.
  Instance& add_instance();
  /// Gives a new instance all that the effect starts with.
  void start(Instance& instance, std::uint64_t seed);
  /// As it is during the step after `steps_before` others.
  void set_clock(Word slot, std::uint64_t steps_before);

  /// For the instances that are due. A step of `prewarming` leaves the others wholly alone.
  void step(std::span<const Word> slots, bool prewarming);
  /// Outside a step, for the scene: a sprite, or else a list.
  void run_pass(Handle single, ListId list);
  ScriptState run_once(ScriptData& script);
  /// By list of the effect.
  const std::vector<bool>& is_run_by_steps() const { return is_run_by_steps_; }

  bool has_pending_calls() const { return host_words_.has_calls(); }
  /// Stops what the host's words began.
  void stop_pending_calls() { host_words_.stop_all(); }

  void save(Snapshot& snapshot);
  void restore(const Snapshot& snapshot);

 private:
  void answer(CodeId code, std::uint32_t site, std::uint32_t bits, CallRow* rows) override;
  void answer_collisions(std::uint32_t bits, CallRow* rows, bool needs_earliest);
  void begin_step(Instance& instance);
  void post_scheduled_events(Instance& instance);
  void set_opening(Instance& instance, bool is_opening);
  void run_call(const Call& call, std::span<const Word> slots);
  void end_hosts_pass();

  SimulationState state_;
  Growth growth_{state_};
  Passes passes_{state_};
  ScriptRunner runner_{state_, passes_};
  Scripts scripts_{state_, growth_, runner_};
  HostSprites sprites_{state_, growth_, scripts_};
  HostWords host_words_{state_, scripts_};
  Populator populator_{state_.effect, state_.effect.catalog.schema};
  std::vector<bool> is_run_by_steps_;
  std::vector<Word> running_;
};

}  // namespace sparkjit
