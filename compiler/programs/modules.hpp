#pragma once

#include "catalog.hpp"

// Whole sources: a sprite's program, and modules of shared definitions and level-wide programs.
namespace sparkjit::motion {

/// Its definitions are its own, and its other forms run one after another.
ProgramId check_source(const Snippet& snippet, const Request& request, Draft& draft,
                       Diagnostics& diagnostics);

/// For a saved program: the first `library_bytes` of the snippet are the only shared definitions that it
/// sees.
ProgramId check_with_library(const Snippet& snippet, std::size_t library_bytes, const Request& request,
                             Draft& draft, Diagnostics& diagnostics);

/// A program that starts with its module.
struct Launch {
  ProgramId program = 0;
  NameId target = 0;
};

/// Adds a module's definitions to the shared ones, and returns its other forms. Modules may use each
/// other's, so all are declared before any is checked.
std::vector<Datum> declare_module(const std::string& name, const Snippet& snippet, Definitions& shared,
                                  Diagnostics& diagnostics);

/// Each form is a program of its own: level-wide, or `(bind sprite form...)`.
std::vector<Launch> check_launches(Forms forms, Draft& draft, Diagnostics& diagnostics);

/// For a file that may be either kind of source.
void check_lone_source(const Snippet& snippet, Draft& draft, Diagnostics& diagnostics);

}  // namespace sparkjit::motion
