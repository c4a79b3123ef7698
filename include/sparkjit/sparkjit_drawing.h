/* Drawing with no graphics library: to pixels, or to vertices for the host's own renderer.
 * <sparkjit/sparkjit.h> includes this. Each object draws one world, and leaves its messages there. */
#ifndef SPARKJIT_SPARKJIT_DRAWING_H
#define SPARKJIT_SPARKJIT_DRAWING_H

typedef struct sj_view {
  uint32_t size[2]; /* Of the picture, in pixels. */
  float center[2];  /* The place in the world at its middle. */
  float zoom;       /* Pixels for one unit of the world. */
  float rotation;   /* In radians, clockwise. */
  float lag;        /* Shows the moment this much of a step ago. Needs SJ_TRAILS_ALL. */
  int32_t blur;
} sj_view;

/* Through the scene's own camera, scaled to fit. A width and height of 0 stand for the scene's. */
sj_status sj_world_view(sj_world* world, uint32_t width, uint32_t height, sj_view* view);
/* For a host with a camera of its own: how far that moves in a step, as x and y, which blur leaves out. It
 * holds until it is set again. With null, the default, it is the move of the sprite that the scene's camera
 * follows. */
sj_status sj_world_set_camera_move(sj_world* world, const float* move);

/* Pixels */

typedef struct sj_rasteriser sj_rasteriser;

/* Rows from the top, with red, green, blue and alpha for each pixel. */
typedef struct sj_pixels {
  void* data;
  size_t stride;  /* Bytes from one row to the next; 0 if nothing lies between them. */
  uint32_t depth; /* Bits for each part: 8 or 0 for that, or 16 in the machine's order. */
  int32_t premultiplied;
} sj_pixels;

/* It uses the threads and the instruction set that the world's options name. */
sj_status sj_rasteriser_create(sj_world* world, sj_rasteriser** rasteriser);
void sj_rasteriser_destroy(sj_rasteriser* rasteriser);
/* Writes every pixel of the view's size. A null view is the scene's own. */
sj_status sj_rasteriser_draw(sj_world* world, sj_rasteriser* rasteriser, const sj_view* view,
                             const sj_pixels* pixels);

/* Vertices */

typedef struct sj_mesher sj_mesher;

/* As SDL 2's. The position is in pixels from the top left, and `u` and `v` run from 0 to 1 over the atlas. */
typedef struct sj_vertex {
  float x, y;
  uint8_t red, green, blue, alpha;
  float u, v;
} sj_vertex;

/* As SDL 3's. It keeps faint light, and colours past 1. */
typedef struct sj_float_vertex {
  float x, y;
  sj_color color;
  float u, v;
} sj_float_vertex;

/* Triangles that one call can draw. Each pixel is the atlas's colour times the vertex's. */
typedef struct sj_batch {
  int32_t blend;         /* SJ_BLEND_... */
  int32_t nearest;       /* Whether the atlas is sampled without filtering. */
  int32_t premultiplied; /* Of its colours, and which atlas they go with. */
  /* Four for each quad: top left, top right, bottom left and bottom right of its sprite. One of these is
   * null. */
  const sj_vertex* vertices;
  const sj_float_vertex* float_vertices;
  const int32_t* indices;
  int32_t vertex_count, index_count;
} sj_batch;

/* Rows from the top, four bytes a texel. */
typedef struct sj_atlas {
  uint32_t size[2];
  const uint8_t *straight, *premultiplied;
  uint32_t version; /* From 1. It rises when `sj_mesher_build` finds that an effect was loaded. */
} sj_atlas;

typedef struct sj_mesher_options {
  int32_t premultiplied; /* Otherwise only multiplied and screened batches are. */
  int32_t float_colors;
} sj_mesher_options;

/* `options` may be null. It uses the threads and the instruction set that the world's options name. */
sj_status sj_mesher_create(sj_world* world, const sj_mesher_options* options, sj_mesher** mesher);
void sj_mesher_destroy(sj_mesher* mesher);
/* The batches, in the order to draw them, last until the next call. A null view is the scene's own. */
sj_status sj_mesher_build(sj_world* world, sj_mesher* mesher, const sj_view* view, const sj_batch** batches,
                          size_t* count);
/* Its texels last until its version rises. */
sj_status sj_mesher_atlas(sj_world* world, sj_mesher* mesher, sj_atlas* atlas);

#endif
