/* The C API of sparkjit, in plain C99. docs/c-api.md is its manual.
 *
 * A call that can fail returns a status and leaves the world as it was. Calls on a world leave their
 * reason in `sj_world_message`. Calls that make a scene or a world take `message`: unless it is null, it
 * receives the reason, to be given to `sj_free`, or null on success.
 *
 * Options are structs whose zeros are the defaults, and a null pointer to one means all defaults.
 * Use a world from one thread at a time. Any threads may share a scene, and its worlds its kernels. */
#ifndef SPARKJIT_SPARKJIT_H
#define SPARKJIT_SPARKJIT_H

#include <stddef.h>
#include <stdint.h>

#include "sparkjit/sparkjit_blocks.h"
#include "sparkjit/sparkjit_words.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sj_scene sj_scene;
typedef struct sj_world sj_world;
/* What `sparkjit compile --emit obj` defines. Declare it as `extern const sj_kernels sparkjit_kernels;`. */
typedef struct sj_kernels sj_kernels;

/* An index and a generation. Once the sprite has died, its handle gives SJ_STALE. 0 is never a sprite. */
typedef uint64_t sj_sprite;
/* The scene's lists are numbered from 0, and its effects' and added ones follow. A list lasts as long as its
 * world. */
typedef uint32_t sj_list;
/* A motion program that belongs to no sprite. No number is used twice. */
typedef uint64_t sj_script;

/* An effect that a world can play. It lasts as long as the world. */
typedef uint32_t sj_effect;
/* One play of an effect. Once it has finished, steering it gives SJ_STALE. No number is used twice. */
typedef uint64_t sj_instance;
typedef struct sj_checkpoint sj_checkpoint;

/* The library's, such as "0.1.0". */
const char* sj_version(void);
void sj_free(void* memory);

/* Scenes ------------------------------------------------------------------------------------------------ */

/* Everything here is copied, except what `user` pointers point to. */
typedef struct sj_scene_options {
  const sj_word* words;
  size_t word_count;
  const sj_command* commands;
  size_t command_count;
  /* What `(cmd ...)` may call: names, and prefixes that end in a dot. Null for the built-in choice. */
  const char* const* allowed_commands;
  size_t allowed_command_count;
} sj_scene_options;

sj_status sj_scene_load(const char* path, const sj_scene_options* options, sj_scene** scene, char** message);
/* `path` names the text in errors, and other files are found beside it. It may be null. */
sj_status sj_scene_parse(const char* text, const char* path, const sj_scene_options* options,
                         sj_scene** scene, char** message);
/* Its worlds go on without it. */
void sj_scene_destroy(sj_scene* scene);
/* How the scene is drawn. It lasts as long as the scene, and is null for a null scene. */
const sj_stage* sj_scene_stage(const sj_scene* scene);

enum { SJ_ISA_NATIVE, SJ_ISA_SSE2, SJ_ISA_AVX2, SJ_ISA_AVX512, SJ_ISA_NEON };

typedef struct sj_object_options {
  const char* symbol;        /* Null for "sparkjit_kernels". */
  uint32_t instruction_sets; /* A bit for each, as `1 << SJ_ISA_AVX2`; 0 for all of this architecture. */
  int64_t trial_steps;       /* 0 for 600; negative for no trial run. */
} sj_object_options;

/* As `sparkjit compile --emit obj`, for a scene that needs the host's words. */
sj_status sj_scene_compile(const sj_scene* scene, const sj_object_options* options, const char* object_path,
                           char** message);

/* Worlds ------------------------------------------------------------------------------------------------ */

/* The JIT evaluates each kernel until it has been compiled in the background. The last two do only the one or
 * the other. */
enum { SJ_BACKEND_JIT, SJ_BACKEND_INTERPRETER, SJ_BACKEND_EVALUATOR, SJ_BACKEND_COMPILED };
/* Which sprites keep past positions: those of lists with a blur, none, or all. */
enum { SJ_TRAILS_BLURRED, SJ_TRAILS_NONE, SJ_TRAILS_ALL };

typedef struct sj_world_options {
  int32_t backend;
  int32_t isa;
  uint32_t threads; /* 0 for all cores. */
  int32_t trails;
  int32_t has_seed; /* If 0, the scene's seed is used. */
  uint64_t seed;
  const sj_kernels* kernels; /* Compiled ahead of time. With them, nothing else is compiled. */
} sj_world_options;

typedef struct sj_statistics {
  uint64_t steps, live, updates, kernels;
  double compile_seconds;
} sj_statistics;

/* Compiles now what worlds with these options would otherwise compile in the background. */
sj_status sj_scene_prepare(const sj_scene* scene, const sj_world_options* options, char** message);

/* A null scene is an empty one. */
sj_status sj_world_create(const sj_scene* scene, const sj_world_options* options, sj_world** world,
                          char** message);
/* Refused only from inside one of the world's own callbacks. */
sj_status sj_world_destroy(sj_world* world);
/* Why the last call that failed on this world did. It lasts until another fails. */
const char* sj_world_message(const sj_world* world);

sj_status sj_world_step(sj_world* world);
/* The scene's stage with the effects that were loaded since, and its lists from the back to the front. Both
 * last until the next effect is loaded. */
sj_status sj_world_stage(sj_world* world, const sj_stage** stage, const sj_list** draw_order, size_t* count);
sj_status sj_world_statistics(sj_world* world, sj_statistics* statistics);
sj_status sj_world_hash(sj_world* world, uint64_t* hash);

/* Text, bytes and names that a call gives belong to the world, and last until the next call that gives
 * some. Events and blocks have their own storage. */

/* Faults that programs met while running, which do not fail the step; "" if there were none. */
sj_status sj_world_errors(sj_world* world, const char** text);
/* Carries out a JSON command. `result` may be null. */
sj_status sj_world_command(sj_world* world, const char* json, const char** result);

/* Handles of sprites and scripts are saved too, and stay valid in the restored world. */
sj_status sj_world_save(sj_world* world, const void** bytes, size_t* size);
sj_status sj_world_restore(const sj_scene* scene, const void* bytes, size_t size,
                           const sj_world_options* options, sj_world** world, char** message);
sj_status sj_world_save_file(sj_world* world, const char* path);
sj_status sj_world_load_file(const sj_scene* scene, const char* path, const sj_world_options* options,
                             sj_world** world, char** message);

/* For rollback. Makes a checkpoint if `*checkpoint` is null, and otherwise writes over it. */
sj_status sj_world_checkpoint(sj_world* world, sj_checkpoint** checkpoint);
/* Handles from before the checkpoint stay valid, and later ones go stale. It can be used again. */
sj_status sj_world_rewind(sj_world* world, const sj_checkpoint* checkpoint);
void sj_checkpoint_destroy(sj_checkpoint* checkpoint);

/* Parameters and events --------------------------------------------------------------------------------- */

typedef struct sj_event {
  const char* name;
  sj_value payload;
  float xpos, ypos; /* Where its sender was. */
} sj_event;

sj_status sj_world_set_parameter(sj_world* world, const char* name, const sj_value* value);
sj_status sj_world_blackboard(sj_world* world, const char* name, sj_value* value);
/* Programs get the event in the next step. `payload` may be null. */
sj_status sj_world_deliver(sj_world* world, const char* name, const sj_value* payload);
/* What programs emitted since this was last called. The array lasts until it is called again. Of the events
 * from before the latest step or pass, the newest 65,536 are kept. */
sj_status sj_world_take_events(sj_world* world, const sj_event** events, size_t* count);
/* For each of the events that were last taken: the instance that sent it, or 0 for the scene. */
sj_status sj_world_event_instances(sj_world* world, const sj_instance** instances);
/* How many were dropped, in all. `sj_world_errors` also says so, once the rest have been taken. */
sj_status sj_world_dropped_events(sj_world* world, uint64_t* count);

/* Lists ------------------------------------------------------------------------------------------------- */

typedef struct sj_sprite_state {
  double xpos, ypos, xvel, yvel;
  int32_t frame, tick;
  uint32_t look; /* Index into `sj_stage.looks`. */
} sj_sprite_state;

sj_status sj_list_find(sj_world* world, const char* name, sj_list* list);
sj_status sj_list_create(sj_world* world, const char* name, sj_list* list);
sj_status sj_list_add(sj_world* world, sj_list list, sj_sprite sprite);
sj_status sj_list_remove(sj_world* world, sj_list list, sj_sprite sprite);
/* Sprites that have no other list and no handle are dropped. */
sj_status sj_list_empty(sj_world* world, sj_list list);
sj_status sj_list_length(sj_world* world, sj_list list, uint64_t* length);
/* One pass, outside any step. */
sj_status sj_list_run(sj_world* world, sj_list list);

/* The list in draw order, with no copy. The blocks last until the world changes or this list is read again.
 */
sj_status sj_list_blocks(sj_world* world, sj_list list, const sj_block** blocks, size_t* count);
/* The same for a picture: a newborn with a motion program is not live here until its first run. */
sj_status sj_list_drawn_blocks(sj_world* world, sj_list list, const sj_block** blocks, size_t* count);
/* Copies the list out in draw order. `count` gets its length, also when that is refused as over `capacity`.
 */
sj_status sj_list_copy(sj_world* world, sj_list list, sj_sprite_state* states, size_t capacity,
                       size_t* count);
/* The same for handles, one for each state. A sprite that a program made has 0. */
sj_status sj_list_handles(sj_world* world, sj_list list, sj_sprite* sprites, size_t capacity, size_t* count);

/* One property of the whole list, in draw order. Reading sets `count` as `sj_list_copy` does. Writing takes
 * one value for each sprite, or one for all. */
sj_status sj_list_read(sj_world* world, sj_list list, const char* property, float* values, size_t capacity,
                       size_t* count);
sj_status sj_list_write(sj_world* world, sj_list list, const char* property, const float* values,
                        size_t count);
/* The same with doubles, which hold any integer exactly. */
sj_status sj_list_read_doubles(sj_world* world, sj_list list, const char* property, double* values,
                               size_t capacity, size_t* count);
sj_status sj_list_write_doubles(sj_world* world, sj_list list, const char* property, const double* values,
                                size_t count);

/* Sprites ----------------------------------------------------------------------------------------------- */

/* `sj_property_find` gives the others. */
typedef uint32_t sj_property;
enum { SJ_XPOS, SJ_YPOS, SJ_XVEL, SJ_YVEL, SJ_FRAME, SJ_TICK };
enum { SJ_ASSEMBLY, SJ_MOTION };

/* One property of spawned sprites: one value for all, or one for each. */
typedef struct sj_spawn_values {
  const char* property;
  const double* values;
  size_t count;
} sj_spawn_values;

sj_status sj_sprite_find(sj_world* world, const char* name, sj_sprite* sprite);
/* At the origin, in no list, with no program. */
sj_status sj_sprite_create(sj_world* world, sj_sprite* sprite);
sj_status sj_sprite_clone(sj_world* world, sj_sprite prototype, sj_sprite* sprite);
/* Clones a sprite `count` times into a list. The clones have no handles. */
sj_status sj_sprite_spawn(sj_world* world, sj_sprite prototype, sj_list list, uint64_t count,
                          const sj_spawn_values* values, size_t value_count);
sj_status sj_sprite_destroy(sj_world* world, sj_sprite sprite);
sj_status sj_sprite_is_alive(sj_world* world, sj_sprite sprite, int* is_alive);
/* Lets programs name it. Once it has died, the name may be given again. */
sj_status sj_sprite_name(sj_world* world, sj_sprite sprite, const char* name);

sj_status sj_property_find(sj_world* world, const char* name, sj_property* property);
sj_status sj_sprite_get(sj_world* world, sj_sprite sprite, sj_property property, double* value);
sj_status sj_sprite_set(sj_world* world, sj_sprite sprite, sj_property property, double value);
/* A move is blurred as the sprite's own; placing leaves no trail. */
sj_status sj_sprite_move(sj_world* world, sj_sprite sprite, double xpos, double ypos);
sj_status sj_sprite_place(sj_world* world, sj_sprite sprite, double xpos, double ypos);
/* The count that `frame` is reduced by; 0 for none. */
sj_status sj_sprite_set_frames(sj_world* world, sj_sprite sprite, int32_t frames);

/* One text is checked and compiled once, however many sprites load it. */
sj_status sj_sprite_load_program(sj_world* world, sj_sprite sprite, const char* text, int32_t language);
sj_status sj_sprite_clear_program(sj_world* world, sj_sprite sprite);
/* One run, outside any step. */
sj_status sj_sprite_run(sj_world* world, sj_sprite sprite);

/* Programs that belong to no sprite. A source is motion text or JSON. ------------------------------------ */

typedef struct sj_named_value {
  const char* name;
  sj_value value;
} sj_named_value;

typedef struct sj_script_options {
  const char* target; /* The named sprite that it acts on. Null makes it level-wide. */
  const char* name;   /* The payload of its `motion:done` and `motion:stop`. */
  const sj_named_value* parameters;
  size_t parameter_count;
  int32_t is_guest; /* Then a program with an owner-only word is refused. */
} sj_script_options;

enum { SJ_RUNNING, SJ_PAUSED, SJ_DONE, SJ_STOPPED, SJ_FAILED };

/* Shares the source's definitions and starts its other forms, in place of any module of that name. */
sj_status sj_module_load(sj_world* world, const char* name, const char* source);
sj_status sj_module_remove(sj_world* world, const char* name);
/* Runs a source now, as far as its first wait. `waited` may be null. */
sj_status sj_world_evaluate(sj_world* world, const char* source, const sj_script_options* options,
                            sj_value* value, int* waited);

/* These three start a script in the next step. `script` may be null. If it is not, the world remembers how
 * the script ended until `sj_script_release`. */
sj_status sj_script_run(sj_world* world, const char* source, const sj_script_options* options,
                        sj_script* script);
/* Runs a shared `defmotion`. An argument with a name is a keyword. */
sj_status sj_script_call(sj_world* world, const char* definition, const sj_named_value* arguments,
                         size_t count, const sj_script_options* options, sj_script* script);
/* Continues a snapshot from this world or another. */
sj_status sj_script_adopt(sj_world* world, const char* snapshot, int is_guest, sj_script* script);

/* `error` may be null. It gets why the script failed, or "". */
sj_status sj_script_state(sj_world* world, sj_script script, int32_t* state, const char** error);
sj_status sj_script_set(sj_world* world, sj_script script, const char* parameter, const sj_value* value);
sj_status sj_script_trigger(sj_world* world, sj_script script, const char* name);
sj_status sj_script_pause(sj_world* world, sj_script script);
sj_status sj_script_resume(sj_world* world, sj_script script);
sj_status sj_script_stop(sj_world* world, sj_script script);
sj_status sj_script_snapshot(sj_world* world, sj_script script, const char** json);
/* The script runs on, and its handle is stale once it has ended. */
sj_status sj_script_release(sj_world* world, sj_script script);

/* Effects ----------------------------------------------------------------------------------------------- */

typedef struct sj_effect_options {
  const char* name;       /* Null for the file's, without its ending. */
  const char* above;      /* The list that it is drawn just over. Null for all. */
  uint32_t max_instances; /* A further play kills the oldest. 0 for no such limit. */
} sj_effect_options;

typedef struct sj_play_options {
  float at[2];
  float angle; /* Radians, clockwise. */
  float scale; /* 0 for 1. */
  const sj_color* tint;
  int32_t has_seed;
  uint64_t seed;
  const sj_named_value* parameters;
  size_t parameter_count;
  sj_sprite attach; /* Unless 0: it follows this sprite, in whose frame `at` and `angle` then are. */
  const char* name; /* For commands to find it by. */
} sj_play_options;

enum { SJ_INSTANCE_PLAYING, SJ_INSTANCE_PAUSED, SJ_INSTANCE_STOPPING, SJ_INSTANCE_FINISHED };

/* One of the scene's `[[effect]]`s, or one that was loaded. */
sj_status sj_effect_find(sj_world* world, const char* name, sj_effect* effect);
/* Adds an effect to a running world. */
sj_status sj_effect_load(sj_world* world, const char* path, const sj_effect_options* options,
                         sj_effect* effect);
/* It first runs in the next step. `instance` may be null. */
sj_status sj_effect_play(sj_world* world, sj_effect effect, const sj_play_options* options,
                         sj_instance* instance);

/* These two take effect in the next step. */
sj_status sj_instance_move(sj_world* world, sj_instance instance, float x, float y);
sj_status sj_instance_turn(sj_world* world, sj_instance instance, float angle);
sj_status sj_instance_tint(sj_world* world, sj_instance instance, const sj_color* tint);
sj_status sj_instance_set(sj_world* world, sj_instance instance, const char* parameter,
                          const sj_value* value);
sj_status sj_instance_deliver(sj_world* world, sj_instance instance, const char* name,
                              const sj_value* payload);
/* Ends its roots and level-wide programs, and lets the rest live out their lives. */
sj_status sj_instance_stop(sj_world* world, sj_instance instance);
sj_status sj_instance_kill(sj_world* world, sj_instance instance);
sj_status sj_instance_pause(sj_world* world, sj_instance instance);
sj_status sj_instance_resume(sj_world* world, sj_instance instance);
/* Also for one that has finished. `live`, which may be null, gets the count of its sprites that are in lists.
 */
sj_status sj_instance_state(sj_world* world, sj_instance instance, int32_t* state, uint64_t* live);

#include "sparkjit/sparkjit_drawing.h"

#ifdef __cplusplus
}
#endif

#endif
