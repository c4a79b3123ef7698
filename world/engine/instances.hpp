#pragma once

#include "carriers.hpp"
#include "simulations.hpp"

namespace sparkjit {

/// Starts, steps, steers and ends the instances of a world's effects. A call that is refused throws `Error`
/// and changes nothing.
class Instances {
 public:
  Instances(Simulations& simulations, WorldContext& world) : simulations_(simulations), world_(world) {}

  /// For the host.
  std::uint64_t play(std::uint32_t place, const PlayOptions& options);
  void move(std::uint64_t id, const InstanceMove& move);
  void set(std::uint64_t id, std::string_view parameter, const Value& value);
  void deliver(std::uint64_t id, std::string_view event, const Value& payload);
  void stop(std::uint64_t id);
  void kill(std::uint64_t id);
  void pause(std::uint64_t id, bool is_paused) { require(id).instance.is_paused = is_paused; }
  bool is_alive(std::uint64_t id) const { return homes_.contains(id); }
  /// These two also take an instance that has finished.
  InstanceState state(std::uint64_t id) const;
  std::uint64_t count_sprites(std::uint64_t id);
  /// Of several with the name, the latest.
  std::uint64_t find(std::string_view name) const;
  std::size_t live() const { return homes_.size(); }

  /// After the scene's own step.
  void step();
  /// Starts those that programs have asked for.
  void start_requested();
  /// Before sprites are looked at: destroys those that stops and kills have left.
  void settle() {
    while (!unswept_.empty()) settle(unswept_.back());
  }
  /// After the simulations were given other instances.
  void find_again();

  /// By name in lower case. Those of finished instances are dropped once there are many.
  std::map<std::string, std::uint64_t> names;
  std::uint64_t last_id = 0;

 private:
  struct Home {
    std::uint32_t place = 0;
    Word slot = 0;
  };
  struct Found {
    Simulation& simulation;
    Instance& instance;
  };

  Found require(std::uint64_t id) const;
  void check(const PlayRequest& request);
  std::uint64_t start(const PlayRequest& request);
  void prewarm(std::uint32_t place, Word slot);
  /// `only` is the one instance to prewarm, of this effect or of one around it.
  void step(std::uint32_t place, std::optional<Home> only);
  /// Carries out the commands from `first` on that concern their senders' own programs, and takes them off.
  void run_own_commands(std::size_t first);
  /// The instance that a play would kill, or null.
  Instance* displaced_by(const PlayRequest& request) const;
  void follow(SimulationState& state, Instance& instance);
  void finish_idle(std::uint32_t place, bool only_due);
  void stop(std::uint32_t place, Instance& instance);
  void end(std::uint32_t place, Instance& instance);
  void settle(std::uint32_t place);
  /// Also frees the slots of ended instances, which must happen at the same moments in every run.
  void release(std::uint32_t place);

  Simulations& simulations_;
  WorldContext& world_;
  Carriers carriers_;
  std::unordered_map<std::uint64_t, Home> homes_;
  std::vector<std::uint32_t> unswept_;  // Places.
  std::vector<Word> due_;
  std::vector<std::uint8_t> active_;
};

}  // namespace sparkjit
