/* What the examples that take a scene file start with. */
#ifndef OPEN_SCENE_H
#define OPEN_SCENE_H

#include <sparkjit/sparkjit.h>
#include <stdio.h>
#include <stdlib.h>

static inline void fail(const char* reason) {
  fprintf(stderr, "%s\n", reason != NULL ? reason : "out of memory");
  exit(1);
}

static inline void check(sj_world* world, sj_status status) {
  if (status != SJ_OK) fail(sj_world_message(world));
}

static inline sj_world* open_scene(const char* path, const sj_world_options* options, sj_scene** scene) {
  sj_world* world = NULL;
  char* message = NULL;
  if (sj_scene_load(path, NULL, scene, &message) || sj_world_create(*scene, options, &world, &message))
    fail(message);
  return world;
}

static inline long read_steps(const char* text) {
  char* end = NULL;
  const long steps = strtol(text, &end, 10);
  if (end == text || *end != '\0' || steps < 1) fail("the count of steps is a whole number, 1 or more");
  return steps;
}

#endif
