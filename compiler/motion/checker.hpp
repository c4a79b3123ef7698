#pragma once

#include "definitions.hpp"
#include "links.hpp"
#include "motion.hpp"
#include "scene_facts.hpp"

namespace sparkjit::motion {

/// What a program is checked against. Checking interns names, which changes nothing else, and brings
/// properties into use in `schema`, which the caller may then drop.
struct Surroundings {
  const SceneFacts& facts;
  Symbols& symbols;
  Schema& schema;
  const Definitions& shared;
};

struct Request {
  Forms forms;  // Run one after another.
  const Definitions* own = nullptr;
  Role role = Role::sprite;
  std::uint32_t body = 0;     // Index into `SceneFacts::bodies`.
  bool is_owner = true;       // May use the host's owner-only words.
  bool sends_result = false;  // The last form's value goes to the host.
};

/// Checks and expands a program. Gives nothing if it has faults.
std::optional<Checked<Code>> check_program(const Request& request, const Surroundings& surroundings,
                                           Diagnostics& diagnostics);

/// Looks for faults in definitions that nothing may call, as far as can be without their arguments. They are
/// `own`, or else the shared ones.
void check_definitions(const Definitions* own, const Surroundings& surroundings, Diagnostics& diagnostics);

/// The routines that end the runs of motion programs, for the properties that are in use: first for a
/// sprite's own program, then for a targeted one.
Checked<Code> build_movement(const Surroundings& surroundings);

}  // namespace sparkjit::motion
