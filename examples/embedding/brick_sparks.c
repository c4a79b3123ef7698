/* The spark demo through Brick's calls: three generators clone three prototypes. It draws in text. */
#include <sparkjit/brick.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { colors = 3, frames = 80, columns = 60, rows = 20, cell_width = 8, cell_height = 15 };

static void check(int result) {
  if (result >= 0) return;
  fprintf(stderr, "%s\n", brick_message());
  exit(1);
}

static sprite* make_generator(int color, list* sparks) {
  char program[200];
  sprite* spark = sprite_create();
  check(sprite_set_position(spark, 240, 290));
  check(sprite_set_velocity(spark, 0, -19));
  check(sprite_set_frame(spark, color));
  snprintf(program, sizeof program,
           "add xpos, xvel\nadd ypos, yvel\nadd yvel, 1\nce-lt 36\nl-remove %p\ndestroy", (void*)sparks);
  check(sprite_load_program(spark, program));

  sprite* generator = sprite_create();
  snprintf(program, sizeof program, "ce-jitter 1\nclone %p\nl-add %p\njitter xvel, 5\njitter yvel, 3",
           (void*)spark, (void*)sparks);
  check(sprite_load_program(generator, program));
  return generator;
}

static void draw(list* sparks) {
  char screen[rows][columns];
  memset(screen, ' ', sizeof screen);
  iterator walk;
  sprite* spark = NULL;
  for (iterator_start(walk, sparks); (spark = iterator_data(walk)) != NULL; iterator_next(walk)) {
    int x = 0, y = 0, color = 0;
    check(sprite_get_position(spark, &x, &y));
    check(sprite_get_frame(spark, &color));
    if (x >= 0 && x < columns * cell_width && y >= 0 && y < rows * cell_height)
      screen[y / cell_height][x / cell_width] = "*+o"[color];
  }
  for (int row = 0; row < rows; ++row) printf("%.*s\n", columns, screen[row]);
}

int main(void) {
  check(init_brick());
  list* sparks = list_create();
  sprite* generators[colors];
  for (int color = 0; color < colors; ++color) generators[color] = make_generator(color, sparks);

  for (int frame = 0; frame < frames; ++frame) {
    for (int color = 0; color < colors; ++color) check(motion_exec_single(generators[color]));
    check(motion_exec_list(sparks));
  }
  draw(sparks);
  printf("%d sparks\n", list_length(sparks));
  quit_brick();
  return 0;
}
