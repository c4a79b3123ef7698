#pragma once

#include <cerrno>
#include <cstdio>
#include <string_view>
#include <system_error>

#include "sparkjit/error.hpp"

namespace sparkjit::cli {

/// Writes to standard output. Throws `Error` for a full disk or a closed pipe.
inline void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    if (errno == EINTR) throw Error("interrupted");
    throw Error("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

}  // namespace sparkjit::cli
