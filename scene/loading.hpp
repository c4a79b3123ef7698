#pragma once

#include "effect.hpp"

namespace sparkjit {

/// An effect while its file is read.
struct Loading {
  Loading(Effect& read, SceneFacts& known) : effect(read), facts(known) {}

  Effect& effect;
  SceneFacts& facts;
  Symbols& symbols = effect.catalog.symbols;
  Programs& programs = effect.catalog.programs;
  Draft draft{effect.catalog};
};

}  // namespace sparkjit
