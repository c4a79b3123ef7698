#pragma once

#include "json_values.hpp"
#include "saved_state.hpp"
#include "simulation.hpp"

// One program as JSON. docs/saving.md has the format.
namespace sparkjit {

Json snapshot_of(const ScriptData& script, const Catalog& catalog);
/// A script that has yet to be added. If it throws `Error`, the world is as it was.
Scripts::Pointer read_snapshot(const Json& snapshot, Simulation& scene, bool is_owner,
                               bool needs_living_target = false);

/// A program's source, and the shape and owners of its state.
Json describe_program(ProgramId program, const Catalog& catalog);
/// Finds or checks the program. `source` says what the description leaves out: its role and its body.
ProgramId read_program(const Json& description, ProgramSource source, Simulation& simulation, Draft& draft,
                       bool is_owner = true);

/// The keys of a snapshot that say where a program has got to.
Json state_to_json(const Detached& script, const Catalog& catalog);
std::vector<Word> read_state(const Json& snapshot, const SavedState& layout, const motion::Code& code,
                             Symbols& symbols);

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
