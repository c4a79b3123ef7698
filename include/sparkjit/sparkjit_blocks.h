/* What a host needs to draw sprites itself: their columns and their looks. Include <sparkjit/sparkjit.h>. */
#ifndef SPARKJIT_SPARKJIT_BLOCKS_H
#define SPARKJIT_SPARKJIT_BLOCKS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* One property of a block's sprites: 32 bits for each lane, worth `base + array[lane]` with wrapping. So it
 * is one shared value (no array), an array (a base of 0, as floats always have), or a base plus an array. */
typedef struct sj_column {
  const void* array;
  uint32_t base;
  uint8_t width; /* Bytes in an unsigned element: 0, 1 or 4. */
  uint8_t is_float;
} sj_column;

/* Sprites that lie together in memory, in draw order. */
typedef struct sj_block {
  uint32_t lanes, live_count;
  const uint64_t* live; /* One bit a lane, lowest first; null when every lane is live. */
  uint64_t version;     /* Two blocks of one world with the same version have the same contents. */
  sj_column xpos, ypos, xvel, yvel, frame, tick;
  sj_column look;         /* Index into `sj_stage.looks`. */
  sj_column angle, scale; /* `angle` is in radians, clockwise in the picture. */
  const sj_column* tint;  /* Red, green, blue and alpha in place of the look's colour, or null. */
  const sj_column* past;  /* x and y one step ago, then two steps ago, and so on. */
  uint32_t past_steps;
} sj_block;

static inline int sj_block_is_live(const sj_block* block, size_t lane) {
  return !block->live || (block->live[lane / 64] >> (lane % 64) & 1) != 0;
}

/* Exact, whichever type the column holds. */
static inline double sj_column_value(const sj_column* column, size_t lane) {
  uint32_t bits = column->base;
  float real = 0;
  if (column->width == 4) bits += ((const uint32_t*)column->array)[lane];
  if (column->width == 1) bits += ((const uint8_t*)column->array)[lane];
  memcpy(&real, &bits, sizeof real);
  return column->is_float ? (double)real : (double)(int32_t)bits;
}

/* sRGB with straight alpha, each part from 0 to 1. */
typedef struct sj_color {
  float red, green, blue, alpha;
} sj_color;

enum { SJ_SHAPE_DOT, SJ_SHAPE_SQUARE, SJ_SHAPE_GLOW, SJ_SHAPE_IMAGE };

typedef struct sj_look {
  int32_t shape;
  float size[2];
  float origin[2]; /* The point of the picture, from 0 to 1, that stands on the sprite's position. */
  sj_color color;
  float rotation, rotation_per_tick; /* Radians, added to the sprite's `angle`. */
  int32_t faces_motion;
  /* For SJ_SHAPE_IMAGE: rows from the top, four bytes a pixel, as a sheet of `grid` columns and rows. */
  const uint8_t* rgba;
  uint32_t image_size[2], grid[2];
} sj_look;

enum { SJ_BLEND_ALPHA, SJ_BLEND_ADD, SJ_BLEND_MULTIPLY, SJ_BLEND_SCREEN };

typedef struct sj_list_style {
  const char* name;
  int32_t adds_light; /* Whether `blend` is SJ_BLEND_ADD. */
  int32_t blend;
} sj_list_style;

typedef struct sj_stage {
  uint32_t size[2];
  sj_color background;
  double rate;                /* Steps a second. */
  const sj_list_style* lists; /* By `sj_list`. The scene's own are in draw order, and its effects' follow. */
  uint32_t list_count;
  const sj_look* looks;
  uint32_t look_count;
} sj_stage;

#endif
