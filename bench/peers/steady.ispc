// The workloads with no births or deaths, but for the guardians.
// Every loop runs whole vectors into the columns' padding, so no load or store is masked.
// On the wide targets a small literal has a small type, hence the casts.

#include "pool.h"
#include "random.isph"

#define EACH_SPRITE(p) for (uniform int first = 0; first < p.count; first += programCount)

export void ispc_ballistic(uniform Particles* uniform pool) {
  const uniform Particles p = *pool;
  EACH_SPRITE(p) {
    const int i = first + programIndex;
    const int yvel = p.yvel[i];
    p.xpos[i] += p.xvel[i];
    p.ypos[i] += yvel;
    p.yvel[i] = yvel + 1;
    p.age[i] += 1;
  }
}

export void ispc_flicker(uniform Particles* uniform pool) {
  const uniform Particles p = *pool;
  EACH_SPRITE(p) {
    const int i = first + programIndex;
    uint32 bits = random_bits(p.draws + i);
    p.xpos[i] += jitter(bits, 2);
    p.ypos[i] += jitter(bits, 2);
    const int frame = p.frame[i] + (int)one_in(bits, 5);
    p.frame[i] = select(frame == 6, (varying int)0, frame);
    p.age[i] += 1;
  }
  pool->draws += p.count;
}

static inline void coast(const uniform Agents& p, int i, float xvel, float yvel) {
  p.xvel[i] = xvel;
  p.yvel[i] = yvel;
  p.xpos[i] += xvel / 60;
  p.ypos[i] += yvel / 60;
}

export void ispc_swirl(uniform Agents* uniform pool) {
  const uniform Agents p = *pool;
  EACH_SPRITE(p) {
    const int i = first + programIndex;
    const float xpos = p.xpos[i], ypos = p.ypos[i];
    const float dx = 400 - xpos, dy = 300 - ypos;
    const float pull = 8 * rsqrt(dx * dx + dy * dy + 1);
    coast(p, i, 0.99f * p.xvel[i] + pull * dx + 3 * sin(0.02f * ypos + p.time),
          0.99f * p.yvel[i] + pull * dy + 3 * cos(0.02f * xpos - p.time));
  }
}

export void ispc_smoke(uniform Agents* uniform pool) {
  const uniform Agents p = *pool;
  // The engine's five waves: heading in degrees, wavenumber, crests in a cycle, and offset.
  const uniform float waves[5][4] = {
      {11, 3.9f, 37, 0.13f}, {49, 4.3f, -31, 0.58f}, {82, 3.6f, 29, 0.91f}, {121, 4.2f, -43, 0.37f}, {154, 3.8f, 41, 0.72f}};
  uniform float across[5], down[5], phase[5], push_x[5], push_y[5];
  for (uniform int n = 0; n < 5; ++n) {
    const uniform float c = cos(waves[n][0] * (PI / 180)), s = sin(waves[n][0] * (PI / 180));
    across[n] = waves[n][1] * c / 100;
    down[n] = waves[n][1] * s / 100;
    phase[n] = 2 * PI * (waves[n][3] + waves[n][2] * p.cycle);
    push_x[n] = -16 * s;
    push_y[n] = 16 * c;
  }
  EACH_SPRITE(p) {
    const int i = first + programIndex;
    const float xpos = p.xpos[i], ypos = p.ypos[i];
    float wind_x = 0, wind_y = -6;
#pragma unroll
    for (uniform int n = 0; n < 5; ++n) {
      const float push = sin(xpos * across[n] + ypos * down[n] + phase[n]);
      wind_x += push * push_x[n];
      wind_y += push * push_y[n];
    }
    coast(p, i, p.xvel[i] + (wind_x - p.xvel[i]) * (1.0f / 31), p.yvel[i] + (wind_y - p.yvel[i]) * (1.0f / 31));
  }
}

export void ispc_hunters(uniform Agents* uniform pool) {
  const uniform Agents p = *pool;
  EACH_SPRITE(p) {
    const int i = first + programIndex;
    const int timer = (int)p.timer[i] - 1, state = p.state[i];
    const bool wakes = timer == 0;
    const int next = select(wakes, select(state == keep_braking, (varying int)begin_dash, state + 1), state);
    const bool brakes = next == keep_braking, dashes = wakes & (state == begin_dash);
    // From 6 to 30 steps, rounded half up.
    const int wait = (random_bits(p.draws + i) * 24 + 0x6800000) >> 24;
    p.timer[i] = select(wakes, select(brakes, (varying int)15, wait), timer);
    p.state[i] = next;

    const float dx = 400 - p.xpos[i], dy = 300 - p.ypos[i];
    const float scale = 120 * rsqrt(dx * dx + dy * dy + 1e-20f);
    const float drag = select(brakes, 0.9f, 1.0f);
    coast(p, i, select(dashes, dx * scale, p.xvel[i] * drag), select(dashes, dy * scale, p.yvel[i] * drag));
  }
  pool->draws += p.count;
}
