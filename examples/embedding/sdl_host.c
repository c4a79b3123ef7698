/* Draws a scene with SDL 2's renderer, in one call for each batch of vertices. Given a count of steps and a
 * file, it saves that step's picture and ends. */
#include <SDL.h>

#include "open_scene.h"

static SDL_Texture* make_texture(SDL_Renderer* renderer, const sj_atlas* atlas, const uint8_t* texels) {
  SDL_Texture* texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                                           (int)atlas->size[0], (int)atlas->size[1]);
  if (texture == NULL || SDL_UpdateTexture(texture, NULL, texels, 4 * (int)atlas->size[0]) != 0)
    fail(SDL_GetError());
  return texture;
}

static SDL_BlendMode blend_mode(int32_t blend) {
  if (blend == SJ_BLEND_ALPHA) return SDL_BLENDMODE_BLEND;
  if (blend == SJ_BLEND_ADD) return SDL_BLENDMODE_ADD;
  if (blend == SJ_BLEND_MULTIPLY) return SDL_BLENDMODE_MUL;
  /* SDL's software renderer lacks this one. */
  return SDL_ComposeCustomBlendMode(SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_COLOR,
                                    SDL_BLENDOPERATION_ADD, SDL_BLENDFACTOR_ONE,
                                    SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD);
}

/* `atlases` holds the straight one and the premultiplied one. */
static void draw(SDL_Renderer* renderer, SDL_Texture* const* atlases, sj_world* world, sj_mesher* mesher) {
  const sj_batch* batches = NULL;
  size_t count = 0;
  check(world, sj_mesher_build(world, mesher, NULL, &batches, &count));
  for (const sj_batch* batch = batches; count > 0; ++batch, --count) {
    SDL_Texture* atlas = atlases[batch->premultiplied];
    if (SDL_SetTextureBlendMode(atlas, blend_mode(batch->blend)) != 0 ||
        SDL_SetTextureScaleMode(atlas, batch->nearest ? SDL_ScaleModeNearest : SDL_ScaleModeLinear) != 0 ||
        SDL_RenderGeometry(renderer, atlas, (const SDL_Vertex*)batch->vertices, batch->vertex_count,
                           batch->indices, batch->index_count) != 0) {
      fail(SDL_GetError());
    }
  }
}

static void save(SDL_Renderer* renderer, int width, int height, const char* path) {
  SDL_Surface* picture = SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_BGR24);
  if (picture == NULL ||
      SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_BGR24, picture->pixels, picture->pitch) != 0 ||
      SDL_SaveBMP(picture, path) != 0) {
    fail(SDL_GetError());
  }
  SDL_FreeSurface(picture);
}

static Uint8 level(float part) { return (Uint8)(255 * part + 0.5F); }

int main(int argc, char** argv) {
  if (argc != 2 && argc != 4) fail("usage: sdl_host SCENE [STEPS OUT.bmp]");
  const long last_step = argc == 4 ? read_steps(argv[2]) : 0;
  sj_scene* scene = NULL;
  sj_world* world = open_scene(argv[1], NULL, &scene);
  const sj_stage* stage = sj_scene_stage(scene);
  const int width = (int)stage->size[0], height = (int)stage->size[1];

  SDL_Window* window = NULL;
  SDL_Renderer* renderer = NULL;
  if (SDL_Init(SDL_INIT_VIDEO) != 0 || SDL_CreateWindowAndRenderer(width, height, 0, &window, &renderer) != 0)
    fail(SDL_GetError());
  SDL_SetRenderDrawColor(renderer, level(stage->background.red), level(stage->background.green),
                         level(stage->background.blue), 255);

  sj_mesher* mesher = NULL;
  sj_atlas atlas;
  check(world, sj_mesher_create(world, NULL, &mesher));
  check(world, sj_mesher_atlas(world, mesher, &atlas));
  SDL_Texture* const atlases[2] = {make_texture(renderer, &atlas, atlas.straight),
                                   make_texture(renderer, &atlas, atlas.premultiplied)};

  for (long step = 1; !SDL_QuitRequested(); ++step) {
    check(world, sj_world_step(world));
    if (step < last_step) continue;
    SDL_RenderClear(renderer);
    draw(renderer, atlases, world, mesher);
    if (step == last_step) {
      save(renderer, width, height, argv[3]);
      break;
    }
    SDL_RenderPresent(renderer);
    SDL_Delay((Uint32)(1000 / stage->rate));
  }
  SDL_DestroyRenderer(renderer);
  SDL_DestroyWindow(window);
  SDL_Quit();
  sj_mesher_destroy(mesher);
  sj_world_destroy(world);
  sj_scene_destroy(scene);
  return 0;
}
