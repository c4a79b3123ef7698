// Branch-free. It has a file of its own because it is fastest at a narrower width than steady.ispc.

#include "pool.h"

static inline void bounce(uniform float* uniform positions, uniform float* uniform deltas, int i, bool moves,
                          float low, float high) {
  const float position = positions[i], delta = deltas[i];
  const float moved = position + delta;
  positions[i] = select(moves, clamp(moved, low, high), position);
  deltas[i] = select(moves & ((moved <= low) | (moved >= high)), -delta, delta);
}

export void ispc_guardians(uniform Agents* uniform pool) {
  const uniform Agents p = *pool;
  for (uniform int first = 0; first < p.count; first += programCount) {
    const int i = first + programIndex;
    const int timer = (int)p.timer[i] - 1;
    const bool moves = timer == 0;
    bounce(p.xpos, p.dx, i, moves, p.left[i], p.right[i]);
    bounce(p.ypos, p.dy, i, moves, p.top[i], p.bottom[i]);
    p.frame[i] = ((int)p.frame[i] + select(moves, 1, 0)) & 3;
    p.timer[i] = select(moves, (int)p.every[i], timer);
  }
}
