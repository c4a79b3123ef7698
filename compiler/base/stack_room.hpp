#pragma once

#include <cstddef>

namespace sparkjit {

/// The bytes left on this thread's stack. On a fibre, whose stack the system does not know, it is very many.
std::size_t stack_room();

}  // namespace sparkjit
