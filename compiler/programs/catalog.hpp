#pragma once

#include "checker.hpp"
#include "programs.hpp"

namespace sparkjit {

/// A scene's checked programs, and all that they refer to. A world has its own copy, which grows as the
/// host adds to it. Copies share the programs themselves.
struct Catalog {
  std::shared_ptr<const SceneFacts> facts;
  Symbols symbols;
  Schema schema;
  Programs programs;
  motion::Definitions shared;
  Needs needs;
  /// Ends the runs of motion programs: see `motion::build_movement`.
  std::shared_ptr<const Checked<motion::Code>> movement;

  void build_movement();
};

/// What checking would add to a catalog. Until it is committed the catalog has gained nothing but spellings,
/// so a source that is refused needs no undoing.
class Draft {
 public:
  explicit Draft(Catalog& catalog) : schema(catalog.schema), catalog_(catalog) {}

  // Each gives the id that the program will have, or 0 if it has faults.
  ProgramId check_assembly(const Snippet& snippet, Diagnostics& diagnostics);
  /// `library` stands in for the shared definitions, if it is given.
  ProgramId check_motion(const motion::Request& request, Diagnostics& diagnostics,
                         const motion::Definitions* library = nullptr);
  void check_definitions(const motion::Definitions* own, Diagnostics& diagnostics,
                         const motion::Definitions* library = nullptr);

  /// Null unless the program is in the motion language.
  const motion::Code* tree_of(ProgramId program) const;
  const Links& links_of(ProgramId program) const {
    const Programs& known = catalog_.programs;
    return program < known.size() ? known[program] : programs_[program - known.size()].second;
  }

  const motion::Definitions& shared() const { return shared_ ? *shared_ : catalog_.shared; }
  motion::Definitions& change_shared() { return shared_ ? *shared_ : shared_.emplace(catalog_.shared); }
  const SceneFacts& facts() const { return *catalog_.facts; }
  Symbols& symbols() { return catalog_.symbols; }

  /// Returns whether it added anything. New properties leave `Catalog::movement` to be built again.
  bool commit() &&;

  Schema schema;

 private:
  template <class Language>
  ProgramId add(std::optional<Checked<Language>> checked, ProgramSource source);
  motion::Surroundings surroundings(const motion::Definitions* library) {
    return {facts(), symbols(), schema, library != nullptr ? *library : shared()};
  }

  Catalog& catalog_;
  std::optional<motion::Definitions> shared_;
  std::vector<std::pair<Code, Program>> programs_;
  std::map<ProgramSource, ProgramId> ids_;
};

}  // namespace sparkjit
