#pragma once

#include <set>

#include "source.hpp"
#include "symbols.hpp"

namespace sparkjit {

/// What a world must keep up for some programs.
struct Needs {
  std::set<NameId> heard_events, counted_lists, obstacles;
  std::set<NameId> read_parameters;  // The host may set these, even once their programs have gone.
  bool names_any_sprite = false;     // By a name in a variable.
  bool changes_flows = false;

  void add(const Needs& more) {
    for (const auto names :
         {&Needs::heard_events, &Needs::counted_lists, &Needs::obstacles, &Needs::read_parameters})
      (this->*names).insert((more.*names).begin(), (more.*names).end());
    names_any_sprite = names_any_sprite || more.names_any_sprite;
    changes_flows = changes_flows || more.changes_flows;
  }
};

/// What ties a program's code to its scene and its source. Programs that differ only in these share code.
struct Links : Needs {
  std::vector<NameId> operands;        // The sprites and lists that it names.
  std::set<NameId> names;              // Every name that a motion program spells.
  std::vector<SourceLocation> places;  // Of a motion program's sites.
  SourceLocation start;
  /// For each wait, and then each kept slot: a hash of the text of the user's form that made it.
  std::vector<std::uint32_t> state_owners;
};

/// What checking a program gives. `text` and `library` are all that it takes to check it again elsewhere.
template <class Code>
struct Checked {
  Code code;
  Links links;
  std::string text;     // Without comments and layout.
  std::string library;  // The shared definitions that it uses.
};

}  // namespace sparkjit
