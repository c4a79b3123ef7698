#pragma once

#include "saved_looks.hpp"
#include "saved_state.hpp"
#include "simulation_state.hpp"

// The part of a saved world that holds its sprites, as runs of columns.
namespace sparkjit {

void append_sprites(SimulationState& state, std::string& bytes);

/// From the ids in a saved world to those of the world that is loading it.
struct SavedIds {
  std::vector<NameId> names;
  std::vector<ProgramId> programs;
  std::map<ProgramId, SavedState> states;  // By the new ids.
  std::vector<PropertyId> properties;
  std::optional<SavedLooks> looks;
};

/// Checks every id, so that no file can make a back end read out of bounds.
void restore_sprites(SimulationState& state, std::string_view bytes, const SavedIds& ids);

}  // namespace sparkjit
