// The peers' storage, read as it stands by C++, ISPC and LuaJIT's FFI.
// Columns are aligned to a cache line, and padded so that a kernel may finish its last vector.
#pragma once

#ifndef ISPC
typedef unsigned char uint8;
#endif

// A general particle pool, for the assembly workloads.
struct Particles {
  int *xpos, *ypos, *xvel, *yvel, *frame, *age;
  int count;
  int emitters;
  unsigned int draws;  // Random numbers used so far: a draw is a hash of this counter.
};

// Scripted sprites, for the motion workloads. All are born together, so none stores an age.
struct Agents {
  float *xpos, *ypos, *xvel, *yvel;
  float *dx, *dy, *left, *right, *top, *bottom, *mass;
  uint8 *state, *timer, *every, *frame;  // A script goes on in the step that takes `timer` to 0.
  int count;
  float time;   // Seconds, modulo two pi: it is only ever a phase.
  float cycle;  // Of the noise flow's clock.
  unsigned int draws;
};

// Sprites of an effect that are born and die. None stores an age.
struct Motes {
  float *xpos, *ypos, *xvel, *yvel, *alpha, *fade, *scale;
  int* left;  // Steps.
  int count;
};

struct Emitter {
  struct Motes motes, rockets;
  int births;  // In each step.
  unsigned int draws;
};

// What a hunter does when its timer runs out.
enum HunterState { begin_rest, begin_dash, begin_braking, keep_braking };
