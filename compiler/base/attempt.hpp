#pragma once

#include <exception>
#include <optional>
#include <string>

namespace sparkjit {

/// Runs the host's code, and returns why it failed if it threw.
std::optional<std::string> attempt(const auto& host_code) {
  try {
    host_code();
    return std::nullopt;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "it threw an exception";
  }
}

}  // namespace sparkjit
