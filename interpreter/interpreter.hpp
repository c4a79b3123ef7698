#pragma once

#include "backend.hpp"

namespace sparkjit {

/// The reference back end: one struct for each sprite, and one instruction or node at a time. It shares
/// the checked programs and the definitions of `sin`, `cos`, noise and the random hash with the JIT, and
/// nothing below them.
std::unique_ptr<Backend> make_interpreter(const BackendContext& context);

/// Runs a function that a program gave the host, with `key` for its draws. Throws `Error` if it fails.
std::vector<Word> apply_routine(const Catalog& catalog, Environment& environment, const motion::Code& code,
                                std::uint32_t routine, std::span<const Word> inputs, Word key, Word instance);

}  // namespace sparkjit
