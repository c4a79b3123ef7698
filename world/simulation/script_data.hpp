#pragma once

#include <set>

#include "backend.hpp"
#include "sparkjit/script.hpp"

namespace sparkjit {

class Scripts;

/// A program of the scene that belongs to no sprite. The world and the host's handles share it.
struct ScriptData {
  Scripts* owner = nullptr;  // Null once it has ended, or its world has.
  std::uint64_t id = 0;
  std::uint32_t era = 0;   // The world's count of rewinds when it started, since a rewind takes ids back.
  bool is_undone = false;  // By a rewind.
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

}  // namespace sparkjit
