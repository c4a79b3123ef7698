/* Draws a scene with SDL2, straight from the columns: a rectangle of its look's size and colour for each
 * sprite. Given a count of steps and a file, it saves that step's picture and ends. */
#include <SDL.h>

#include "open_scene.h"

static void set_color(SDL_Renderer* renderer, sj_color color) {
  SDL_SetRenderDrawColor(renderer, (Uint8)(255 * color.red), (Uint8)(255 * color.green),
                         (Uint8)(255 * color.blue), (Uint8)(255 * color.alpha));
}

static void draw_block(SDL_Renderer* renderer, const sj_stage* stage, const sj_block* block) {
  for (uint32_t lane = 0; lane < block->lanes; ++lane) {
    if (!sj_block_is_live(block, lane) || sj_column_value(&block->frame, lane) < 0) continue;
    const sj_look* look = &stage->looks[(size_t)sj_column_value(&block->look, lane)];
    const SDL_FRect area = {(float)sj_column_value(&block->xpos, lane) - look->origin[0] * look->size[0],
                            (float)sj_column_value(&block->ypos, lane) - look->origin[1] * look->size[1],
                            look->size[0], look->size[1]};
    set_color(renderer, look->color);
    SDL_RenderFillRectF(renderer, &area);
  }
}

static void draw(SDL_Renderer* renderer, const sj_stage* stage, sj_world* world) {
  set_color(renderer, stage->background);
  SDL_RenderClear(renderer);
  for (sj_list list = 0; list < stage->list_count; ++list) {
    const sj_block* blocks = NULL;
    size_t count = 0;
    check(world, sj_list_drawn_blocks(world, list, &blocks, &count));
    SDL_SetRenderDrawBlendMode(renderer,
                               stage->lists[list].adds_light ? SDL_BLENDMODE_ADD : SDL_BLENDMODE_BLEND);
    for (size_t n = 0; n < count; ++n) draw_block(renderer, stage, &blocks[n]);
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

int main(int argc, char** argv) {
  if (argc != 2 && argc != 4) fail("usage: sdl_host SCENE [STEPS OUT.bmp]");
  const long last_step = argc == 4 ? read_steps(argv[2]) : 0;
  const sj_world_options options = {.trails = SJ_TRAILS_NONE};
  sj_scene* scene = NULL;
  sj_world* world = open_scene(argv[1], &options, &scene);
  const sj_stage* stage = sj_scene_stage(scene);
  const int width = (int)stage->size[0], height = (int)stage->size[1];

  SDL_Window* window = NULL;
  SDL_Renderer* renderer = NULL;
  if (SDL_Init(SDL_INIT_VIDEO) != 0 || SDL_CreateWindowAndRenderer(width, height, 0, &window, &renderer) != 0)
    fail(SDL_GetError());

  for (long step = 1; !SDL_QuitRequested(); ++step) {
    check(world, sj_world_step(world));
    draw(renderer, stage, world);
    if (step == last_step) {
      save(renderer, width, height, argv[3]);
      break;
    }
    SDL_RenderPresent(renderer);
    if (last_step == 0) SDL_Delay((Uint32)(1000 / stage->rate));
  }
  SDL_DestroyRenderer(renderer);
  SDL_DestroyWindow(window);
  SDL_Quit();
  sj_world_destroy(world);
  sj_scene_destroy(scene);
  return 0;
}
