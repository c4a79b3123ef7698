#pragma once

#include <string>

namespace sparkjit::bench {

/// A Markdown table of compile times, kernel counts and peak memory.
/// Call it while this process is small: a child's peak memory starts from its parent's.
std::string costs_table();

}  // namespace sparkjit::bench
