#pragma once

#include "script_data.hpp"

// The members of `Script` that commands share with the host are defined in this layer.
namespace sparkjit {

/// Whether it has yet to end. Throws `Error` if its world is in the middle of a step.
bool is_open(const ScriptData& script);

}  // namespace sparkjit
