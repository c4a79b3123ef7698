#pragma once

#include "catalog.hpp"

namespace sparkjit::motion {

struct Request {
  Forms forms;  // Run one after another.
  const Definitions* own = nullptr;
  const Definitions* shared = nullptr;  // In place of the catalog's.
  Role role = Role::sprite;
  std::uint32_t body = 0;     // Index into `Catalog::bodies`.
  bool is_owner = true;       // May use the host's owner-only words.
  bool sends_result = false;  // The last form's value goes to the host.
};

/// Checks and expands a program, and adds it to the catalog. Returns 0 if it has faults.
ProgramId check_program(const Request& request, Catalog& catalog, Diagnostics& diagnostics);

/// Looks for faults in definitions that nothing may call, as far as can be without their arguments.
void check_definitions(const Definitions& definitions, bool are_shared, const Catalog& catalog,
                       Diagnostics& diagnostics);

/// Makes `Catalog::movement` for the properties that are in use.
void build_movement(Catalog& catalog);

}  // namespace sparkjit::motion
