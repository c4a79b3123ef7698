#pragma once

#include "sprite.hpp"

namespace sparkjit::interpreter {

/// One run of a sprite's motion-control program.
void run_assembly(Sprite& runner, Word salt, Surroundings& world);

}  // namespace sparkjit::interpreter
