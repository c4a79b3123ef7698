#pragma once

#include "json_values.hpp"
#include "scripts.hpp"

// One program as JSON. docs/saving.md has the format.
namespace sparkjit {

Json snapshot_of(const ScriptData& script, const SceneData& scene);
/// A script that has yet to be added. If it throws `Error`, the world is as it was.
Scripts::Pointer read_snapshot(const Json& snapshot, Engine& engine, bool is_owner,
                               bool needs_living_target = false);

/// A program's source, and the shape of its state.
Json describe_program(ProgramId program, const SceneData& scene);
/// Finds or checks the program. `source` says what the description leaves out: its role and its body.
ProgramId read_program(const Json& description, ProgramSource source, Engine& engine, bool is_owner = true);

/// Runs `read`, and turns JSON that is not as it expects into an `Error` about `what`.
template <class Read>
auto reading(std::string_view what, Read read) {
  try {
    return read();
  } catch (const Json::exception& error) {
    const std::string message = error.what();
    throw Error(std::string(what) + " is damaged: " + message.substr(message.find("] ") + 2, 200));
  }
}

}  // namespace sparkjit
