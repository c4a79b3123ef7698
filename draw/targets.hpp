#pragma once

// Include this before Highway, in a file that it compiles once for each instruction set.

// Highway 1.0 has no SSE2, and would fall back to single lanes.
#define HWY_WANT_SSSE3 1
#define HWY_DISABLED_TARGETS (HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#include <hwy/detect_compiler_arch.h>

#include "sparkjit/options.hpp"

/// Of the things that have this name in each instruction set's namespace, the one for `isa`.
#if HWY_ARCH_X86
#define SPARKJIT_FOR_ISA(isa, name) \
  ((isa) == Isa::avx512 ? N_AVX3::name : (isa) == Isa::avx2 ? N_AVX2::name : HWY_STATIC_DISPATCH(name))
#else
#define SPARKJIT_FOR_ISA(isa, name) (static_cast<void>(isa), HWY_STATIC_DISPATCH(name))
#endif
