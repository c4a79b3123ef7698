#pragma once

#include "engine.hpp"

namespace sparkjit {

/// Takes and gives JSON. Throws `Error` if the command is refused.
std::string run_command(Engine& engine, std::string_view json);

/// Throws `Error` unless a program may send the command.
void check_allowed(const std::string& name, const Bridge& bridge);

/// For `(cmd ...)`, which obeys the allow list. A refusal is reported at the program's place.
void run_sent_command(Engine& engine, const SentCommand& command);

}  // namespace sparkjit
