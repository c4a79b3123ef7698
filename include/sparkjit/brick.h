/* The sprite, list and motion calls of the Brick engine, over sparkjit. docs/brick.md says where they differ.
 *
 * These calls alone have a current world, so use them from one thread at a time. Errors are negative or a
 * null pointer, and `brick_message` says why. A pointer is a handle that leads to no memory, so a stale one
 * is an error. Program text names a sprite or a list by its pointer, printed with "%p". */
#ifndef SPARKJIT_BRICK_H
#define SPARKJIT_BRICK_H

#include "sparkjit/sparkjit.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sj_brick_sprite sprite;
typedef struct sj_brick_list list;

/* Brick's codes. Any fault in a program's text is ERR_BAD_INST, and the last five are never returned. */
#define ERR (-1)
#define ERR_BAD_INST (-51)
#define ERR_BAD_LIST (-60)
#define ERR_BAD_VAR (-52)
#define ERR_BAD_ARG (-53)
#define ERR_TOO_LONG (-54)
#define ERR_BAD_INST_BC (-61)
#define ERR_BAD_ARG_BC (-62)

/* A list holds a sprite once, so `list_remove` does the same for each. */
enum { LIST_HEAD = 1, LIST_TAIL, LIST_ALL };

/* The library's symbols have a prefix, so that they clash with no one else's `list_add`. */
#define SJ_BRICK(name) __asm__("sj_brick_" #name)

/* Makes an empty world the current one, or destroys the one that it made. */
int init_brick(void) SJ_BRICK(init);
void quit_brick(void) SJ_BRICK(quit);

sprite* sprite_create(void) SJ_BRICK(sprite_create);
sprite* sprite_copy(sprite* source) SJ_BRICK(sprite_copy);
int sprite_delete(sprite* target) SJ_BRICK(sprite_delete);
/* One text is compiled once, however many sprites load it. */
int sprite_load_program(sprite* target, const char* text) SJ_BRICK(sprite_load_program);

/* A result that is not wanted may be null. */
int sprite_get_position(sprite* source, int* x, int* y) SJ_BRICK(sprite_get_position);
int sprite_get_velocity(sprite* source, int* x, int* y) SJ_BRICK(sprite_get_velocity);
int sprite_get_frame(sprite* source, int* frame) SJ_BRICK(sprite_get_frame);
int sprite_set_position(sprite* target, int x, int y) SJ_BRICK(sprite_set_position);
int sprite_set_velocity(sprite* target, int x, int y) SJ_BRICK(sprite_set_velocity);
/* -1 hides the sprite. Any other frame that it lacks is ignored. */
int sprite_set_frame(sprite* target, int frame) SJ_BRICK(sprite_set_frame);

list* list_create(void) SJ_BRICK(list_create);
int list_add(list* to, sprite* member) SJ_BRICK(list_add);
int list_remove(list* from, sprite* member, int which) SJ_BRICK(list_remove);
int list_length(list* source) SJ_BRICK(list_length);
int list_empty(list* target) SJ_BRICK(list_empty);
int list_delete(list* target) SJ_BRICK(list_delete);

int motion_exec_single(sprite* target) SJ_BRICK(motion_exec_single);
int motion_exec_list(list* target) SJ_BRICK(motion_exec_list);

/* Walks a list as it was at the start. A sprite that a program made can be read but not changed. */
typedef struct iterator {
  uint32_t walk;
  int ct;
} iterator;

#define iterator_start(i, l) ((i).walk = sj_brick_start_walk(l), (i).ct = 0)
#define iterator_data(i) sj_brick_walk_to((i).walk, (i).ct)
#define iterator_next(i) (++(i).ct)
#define iterator_ct(i) ((i).ct)

uint32_t sj_brick_start_walk(list* source);
void* sj_brick_walk_to(uint32_t walk, int index);

/* Not Brick's: the way to the rest of sparkjit ---------------------------------------------------------- */

const char* brick_message(void) SJ_BRICK(message);
/* In place of `init_brick`: makes the host's own world the current one, until `quit_brick`. */
int brick_use_world(sj_world* world) SJ_BRICK(use_world);
sj_world* brick_world(void) SJ_BRICK(world);
/* Pointers for the current world's handles, and the other way round. */
sprite* brick_sprite(sj_sprite handle) SJ_BRICK(sprite_of);
list* brick_list(sj_list handle) SJ_BRICK(list_of);
int brick_sprite_handle(sprite* source, sj_sprite* handle) SJ_BRICK(sprite_handle);
int brick_list_handle(list* source, sj_list* handle) SJ_BRICK(list_handle);

#ifdef __cplusplus
}
#endif

#endif
