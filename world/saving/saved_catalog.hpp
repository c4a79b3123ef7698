#pragma once

// The part of a saved world that says what one effect's names, properties, programs and looks are.

#include "saved_sprites.hpp"
#include "simulation.hpp"

namespace sparkjit {

Json describe_catalog(Simulation& simulation);

/// Throws `Error` if the description is of another file.
SavedIds restore_catalog(const Json& json, Simulation& simulation, std::uint64_t version);
bool is_same_file(const Json& json, const Effect& effect);
/// Throws `Error` if the schema has come to need a property that the saved sprites lack.
void check_properties(const SavedIds& ids, const Schema& schema);

}  // namespace sparkjit
