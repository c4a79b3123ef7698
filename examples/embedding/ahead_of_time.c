/* Runs a scene with kernels from `sparkjit compile --emit obj`, so with no LLVM, and prints the hash that
 * `sparkjit run` would. */
#include <inttypes.h>

#include "open_scene.h"

extern const sj_kernels sparkjit_kernels;

int main(int argc, char** argv) {
  if (argc != 3) fail("usage: ahead_of_time SCENE STEPS");
  const sj_world_options options = {.kernels = &sparkjit_kernels};
  sj_scene* scene = NULL;
  sj_world* world = open_scene(argv[1], &options, &scene);
  for (long steps = read_steps(argv[2]); steps > 0; --steps) check(world, sj_world_step(world));

  uint64_t hash = 0;
  check(world, sj_world_hash(world, &hash));
  printf("%016" PRIx64 "\n", hash);
  sj_world_destroy(world);
  sj_scene_destroy(scene);
  return 0;
}
