#pragma once

#include "engine.hpp"

namespace sparkjit {

/// Takes and gives JSON. Throws `Error` if the command is refused.
std::string run_command(Engine& engine, std::string_view json);

/// For `(cmd ...)`, which obeys the allow list. A refusal is reported at the program's place.
void run_sent_command(Engine& engine, const SentCommand& command);

}  // namespace sparkjit
