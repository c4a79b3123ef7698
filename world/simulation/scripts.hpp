#pragma once

#include <deque>

#include "growth.hpp"
#include "script_runner.hpp"

namespace sparkjit {

/// The scene's level-wide and targeted programs, which run in the order in which they were started.
class Scripts {
 public:
  using Pointer = std::shared_ptr<ScriptData>;
  struct Snapshot {
    std::vector<std::pair<Pointer, ScriptData>> running;
    std::uint64_t last_id = 0;
    std::vector<std::string> modules;
  };

  Scripts(SimulationState& state, Growth& growth, ScriptRunner& runner)
      : state_(state), growth_(growth), runner_(runner) {}
  ~Scripts();

  SimulationState& state() const { return state_; }

  /// Checks a source, and returns a script that has yet to be added.
  Pointer prepare(std::string_view source, const ScriptOptions& options, bool sends_result = false);
  /// Gives it the next id unless it has one.
  void add(const Pointer& script);
  void check_room(std::size_t count) const;
  void end(ScriptData& script, ScriptState state);

  void run_all();
  /// Once, whether or not it was added. Returns how it stands afterwards.
  ScriptState run(ScriptData& script);
  /// After a step: tells the host's listeners.
  void notify() {
    if (!state_.world.listeners_due.empty() || !just_ended_.empty()) call_listeners();
  }

  std::vector<Pointer> load_module(const std::string& name, std::string_view source);
  std::vector<Pointer> launch(const Module& module);
  void remove_module(const std::string& name);

  /// Those that have not ended.
  std::vector<Pointer> active() const;
  /// Also finds one of the last to have ended. Of several with a name, the latest.
  Pointer find(std::uint64_t id) const;
  Pointer find(std::string_view name) const;
  bool is_paused(std::uint64_t id) const;
  /// Before a dead sprite's name is given to another.
  void stop_targeting(NameId name);

  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

  std::uint64_t last_id = 0;
  std::vector<std::string> modules;

 private:
  void call_listeners();
  Pointer make(const motion::Launch& launch);
  void stop_module(const std::string& name);

  SimulationState& state_;
  Growth& growth_;
  ScriptRunner& runner_;
  std::map<std::uint64_t, Pointer> scripts_;
  /// Of those that run, in lower case, with their ids.
  std::set<std::pair<std::string, std::uint64_t>> names_;
  std::vector<Pointer> just_ended_;
  std::deque<Pointer> ended_;
};

}  // namespace sparkjit
