#pragma once

#include <deque>

#include "backend.hpp"
#include "post_office.hpp"
#include "sparkjit/world.hpp"

namespace sparkjit {

/// A program that belongs to no sprite. The world and the host's handles share it.
struct ScriptData {
  Engine* engine = nullptr;  // Null once it has ended, or its world has.
  std::uint64_t id = 0;
  std::string name, module;
  NameId target = 0;
  ScriptState state = ScriptState::running;
  Detached detached;
  Values parameters;
  std::set<std::string> triggers;

  std::optional<Diagnostic> error;
  std::optional<Value> result;
  std::vector<std::pair<NameId, std::function<void(const Event&)>>> listeners;
  std::vector<std::function<void(ScriptState)>> end_listeners;
};

/// Runs level-wide and targeted programs, in the order in which they were started.
class Scripts {
 public:
  using Pointer = std::shared_ptr<ScriptData>;

  explicit Scripts(Engine& engine) : engine_(engine) {}
  ~Scripts();

  /// Checks a source, and returns a script that has yet to be added.
  Pointer prepare(std::string_view source, const ScriptOptions& options, bool sends_result = false);
  Pointer make(const motion::Launch& launch);
  /// Gives it the next id unless it has one.
  void add(const Pointer& script);
  void check_room(std::size_t count) const;
  void end(ScriptData& script, ScriptState state);

  void run_all();
  /// Once, whether or not it was added. Returns how it stands afterwards.
  ScriptState run(ScriptData& script);
  /// After a step: tells the host's listeners.
  void notify();
  /// Keeps an event that a script sent for its listeners, until `notify`.
  void hear(const SentEvent& event);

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
  /// Where its state holds the first step that it has yet to hear. Null unless it has started, and listens.
  Word* first_unheard(ScriptData& script) const;

  // For the letters of the script that is running, if one is.
  std::uint64_t running_id() const { return running_ != nullptr ? running_->id : 0; }
  void note_result(Value value) { running_->result = std::move(value); }
  void note_fault(const Place& place, const std::string& message);

  std::uint64_t last_id = 0;
  std::vector<std::string> modules;

 private:
  std::vector<std::function<void()>> due_;
  void run_with_own_parameters(ScriptData& script);
  void stop_module(const std::string& name);

  Engine& engine_;
  std::map<std::uint64_t, Pointer> scripts_;
  std::set<std::pair<std::string, std::uint64_t>>
      names_;  // Of those that run, in lower case, with their ids.
  std::vector<Pointer> just_ended_;
  std::deque<Pointer> ended_;
  ScriptData* running_ = nullptr;
};

}  // namespace sparkjit
