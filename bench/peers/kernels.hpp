#pragma once

#include <functional>
#include <string>

#include "pool.h"

// Each kernel makes one step of one workload.

namespace sparkjit::bench {

template <typename Pool>
using Kernel = std::function<void(Pool*)>;

namespace baseline {
void ballistic(Particles* pool);
void fountain(Particles* pool);
void embers(Particles* pool);
void flicker(Particles* pool);
void swirl(Agents* pool);
void drift(Agents* pool);
}  // namespace baseline

namespace scalar {
void hunters(Agents* pool);
void guardians(Agents* pool);
Kernel<Particles> rain_on_map();
Kernel<Particles> rain_on_boxes();
}  // namespace scalar

/// These kernels start one coroutine for each sprite at their first step.
namespace coroutines {
Kernel<Agents> hunters();
Kernel<Agents> guardians();
}  // namespace coroutines

/// The function of that name in particles.lua.
Kernel<Particles> lua_kernel(const std::string& name);

extern "C" {
void ispc_ballistic(Particles* pool);
void ispc_fountain(Particles* pool);
void ispc_embers(Particles* pool);
void ispc_flicker(Particles* pool);
void ispc_swirl(Agents* pool);
void ispc_hunters(Agents* pool);
void ispc_guardians(Agents* pool);
void ispc_smoke(Agents* pool);
void ispc_sparks(Emitter* emitter);
void ispc_rockets(Emitter* emitter);
}

}  // namespace sparkjit::bench
