#pragma once

#include <cstdint>
#include <optional>

/// What `sparkjit compile --emit obj` defines.
struct sj_kernels;

namespace sparkjit {

enum class BackendKind {
  jit,          ///< Evaluates each kernel until a background thread has compiled it, so no step waits.
  interpreter,  ///< The reference: one sprite at a time.
  evaluator,    ///< Never compiles.
  compiled,     ///< Never evaluates: a step waits for the compiler, and fails if there is none.
};

enum class Isa { native, sse2, avx2, avx512, neon };

/// Which sprites keep past positions. Keeping them costs a copy of the positions in each step.
enum class Trails {
  none,     ///< For worlds that are not drawn, or drawn without blur.
  blurred,  ///< Lists with a blur, as far back as its history.
  all,      ///< Those, and one step for every other list, to interpolate.
};

/// For tests of sparkjit itself, which must reach what a small scene would not.
struct TestingOptions {
  bool compiles_every_script = false;  ///< Short ones are otherwise interpreted.
  bool threads_for_any_wave = false;   ///< Small ones otherwise stay on the caller's thread.
  std::uint64_t evaluated_calls = 0;   ///< Kernel calls that are evaluated before any machine code is used.
  bool any_path_is_hot = false;        ///< Otherwise a path gets its own kernel only after a million lanes.
};

/// No option but `seed` changes a world's states.
struct WorldOptions {
  BackendKind backend = BackendKind::jit;
  Isa isa = Isa::native;
  unsigned threads = 0;               ///< 0 for all cores.
  std::optional<std::uint64_t> seed;  ///< In place of the scene's.
  Trails trails = Trails::blurred;
  const sj_kernels* kernels = nullptr;  ///< Compiled ahead of time. With them, nothing else is compiled.
  TestingOptions testing;
};

}  // namespace sparkjit
