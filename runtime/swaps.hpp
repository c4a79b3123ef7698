#pragma once

#include "storage.hpp"
#include "wave_log.hpp"

namespace sparkjit {

/// Carries out the wave's swaps of programs that share no sprite. The blocks that this sets moving are
/// added to the log.
void swap_programs(Storage& storage, WaveLog& log);

}  // namespace sparkjit
