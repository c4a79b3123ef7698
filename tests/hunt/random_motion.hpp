#pragma once

#include "dice.hpp"

namespace sparkjit::test {

/// A well-typed program of nested forms, for the scenes of `random_scene`. `$` stands for a sprite, and
/// `@` for a list.
std::string random_motion(Dice& dice);

}  // namespace sparkjit::test
