#include <sparkjit/sparkjit.h>
#include <stdio.h>

int main(void) {
  sj_world* world = NULL;
  sj_list sparks = 0;
  sj_sprite spark = 0;
  sj_sprite_state shown[100];
  size_t count = 0;
  const char* program = "(set! xvel (random -60 60)) (loop (set! yvel (+ yvel 5)) (wait 0))";
  int failed = sj_world_create(NULL, NULL, &world, NULL) || sj_list_create(world, "sparks", &sparks) ||
               sj_sprite_create(world, &spark) || sj_sprite_load_program(world, spark, program, SJ_MOTION) ||
               sj_sprite_spawn(world, spark, sparks, 100, NULL, 0);
  for (int frame = 0; frame < 60 && !failed; ++frame)
    failed = sj_list_run(world, sparks) || sj_list_copy(world, sparks, shown, 100, &count);
  for (size_t n = 0; n < count; ++n) printf("a spark at %.1f, %.1f\n", shown[n].xpos, shown[n].ypos);
  if (failed) fprintf(stderr, "%s\n", sj_world_message(world));
  sj_world_destroy(world);
  return failed;
}
