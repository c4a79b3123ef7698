#pragma once

#include "ir_builder.hpp"

namespace sparkjit::ir {

/// A simpler value with exactly the bits of `instruction`, if there is one.
std::optional<Value> fold(Builder& builder, const Instruction& instruction);

}  // namespace sparkjit::ir
