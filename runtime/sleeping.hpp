#pragma once

#include "storage.hpp"

// A block *sleeps* while all its sprites are at rest and their programs have ended or only count down. A run
// of it then changes only the bases of some columns.
namespace sparkjit {

/// For a block of which every live lane has just run. Most calls only count down to the next real look.
void try_to_sleep(const Storage& storage, Block& block);

void run_asleep(const Storage& storage, Block& block);
/// A sleep also lowers the counts that no wait is using, and they would then no longer fit a byte.
void clamp_counters(Storage& storage, Block& block);

}  // namespace sparkjit
