/* Statuses, values, and the words and commands that a host adds. Include <sparkjit/sparkjit.h>. */
#ifndef SPARKJIT_SPARKJIT_WORDS_H
#define SPARKJIT_SPARKJIT_WORDS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t sj_status;
enum {
  SJ_OK = 0,
  SJ_REFUSED = -1,      /* Bad input, a limit, or a missing device. */
  SJ_STALE = -2,        /* The handle's sprite or script is gone. */
  SJ_BAD_ARGUMENT = -3, /* A null pointer, or a number that is none of its constants. */
  SJ_OUT_OF_MEMORY = -4,
  SJ_INTERNAL_ERROR = -5
};

/* The last two are for signatures. */
typedef int32_t sj_type;
enum { SJ_NOTHING, SJ_NUMBER, SJ_BOOLEAN, SJ_NAME, SJ_VECTOR, SJ_ANY, SJ_FUNCTION };

typedef struct sj_value {
  sj_type type;
  float x, y, z; /* A number is `x`, and so is a boolean, as 0 or 1. */
  const char* name;
} sj_value;

/* One program's call of a word. It lasts until the host's function returns. */
typedef struct sj_call {
  const sj_value* arguments;
  size_t argument_count;
  float xpos, ypos; /* Of the caller. */
  float weight;     /* From 0 to 1 inside a `ramp`, else 1. */

  /* The host sets these. Text is copied as its function returns. */
  sj_value result;
  const char* error; /* Stops the calling program with this reason. */
  void* state;       /* Kept for the rest of one program's hold or lasting call. It starts null. */
} sj_call;

/* Runs a function argument to its end. The name in `result` lasts until the next of these, and so does
 * the reason that a failure leaves in `call->error`. */
sj_status sj_call_apply(sj_call* call, size_t argument, const sj_value* values, size_t count,
                        sj_value* result);

enum {
  SJ_INSTANT, /* `call` gives the result at once. */
  SJ_HOLD,    /* `call` runs in every step until the form around it ends. */
  SJ_LASTING  /* `call` starts something, and the program waits until `poll` says that it is done. */
};

/* A word of the motion language. The thread that steps the world calls it, and it may not use that world. */
typedef struct sj_word {
  const char* name;
  int32_t kind;
  const sj_type* arguments;
  size_t argument_count;
  size_t optional_count; /* How many of the last arguments may be left out. */
  sj_type rest;          /* The type of any number of further arguments, or SJ_NOTHING. */
  sj_type returns;
  int32_t owner_only; /* A guest's program may not use it. */

  void* user;
  void (*call)(void* user, sj_call* call);
  /* In place of `call`, for an instant word of numbers: `arguments[n]` and `results` hold `count` calls. */
  void (*call_batch)(void* user, size_t count, const float* const* arguments, size_t argument_count,
                     float* results);
  /* Called in each later step of a lasting call, until it sets the result and returns other than 0. */
  int (*poll)(void* user, void* state, sj_value* result);
  /* Called when a program has left a hold, or a lasting call that was not done. It may be null. */
  void (*stop)(void* user, void* state);
} sj_word;

/* A JSON command of the host's own. */
typedef struct sj_command {
  const char* name;
  void* user;
  /* Gets the command as a JSON object. Returns its result as JSON, or null, or sets `error`. */
  const char* (*run)(void* user, const char* json, const char** error);
} sj_command;

#ifdef __cplusplus
}
#endif

#endif
