// The workloads that look like real effects.

#include "lifetimes.isph"

static inline float random_between(uint32 counter, uniform float low, uniform float high) {
  return low + (int)random_bits(counter) * ((high - low) / 0x1000000);
}

// Two draws from one hash, which is enough for a velocity.
static inline void scatter(uniform Motes& p, int i, uint32 counter, uniform float reach, uniform float mean_yvel) {
  const int bits = random_bits(counter);
  p.xvel[i] = (bits & 0xfff) * (reach / 2047.5f) - reach;
  p.yvel[i] = (bits >> 12) * (reach / 2047.5f) + (mean_yvel - reach);
}

static inline void pack(uniform float* uniform column, float value, bool lives) {
  store_packed((uniform int* uniform)column, intbits(value), lives);
}

// Its alpha is also its clock: it is 0 in the last step of a life.
export void ispc_sparks(uniform Emitter* uniform emitter) {
  uniform Motes p = emitter->motes;
  for (uniform int born = 0; born < emitter->births; born += programCount) {
    const int i = p.count + born + programIndex;
    const uint32 draw = emitter->draws + 2 * (born + programIndex);
    const float fade = 1 / (round(random_between(draw, 18, 54)) - 1);
    p.xpos[i] = 400;
    p.ypos[i] = 300;
    scatter(p, i, draw + 1, 200, -100);
    p.fade[i] = fade;
    p.alpha[i] = 1 + fade;
  }
  emitter->draws += 2 * emitter->births;
  p.count += emitter->births;

  p.alpha[p.count + programIndex] = -1;
  p.fade[p.count + programIndex] = 0;
  uniform int64 kept = 0;
  for (uniform int first = 0; first < p.count; first += programCount) {
    const int i = first + programIndex;
    const float xvel = p.xvel[i] * (30.0f / 31), yvel = p.yvel[i] * (30.0f / 31);
    const float xpos = p.xpos[i] + xvel / 60, ypos = p.ypos[i] + yvel / 60;
    const float fade = p.fade[i];
    const float alpha = p.alpha[i] - fade;
    const bool lives = alpha > -0.001f;
    pack(p.xpos + kept, xpos, lives);
    pack(p.ypos + kept, ypos, lives);
    pack(p.xvel + kept, xvel, lives);
    pack(p.yvel + kept, yvel, lives);
    pack(p.fade + kept, fade, lives);
    pack(p.alpha + kept, alpha, lives);
    pack(p.scale + kept, 0.5f + 0.5f * alpha, lives);
    kept += popcnt(lives);
  }
  emitter->motes.count = kept;
}

static inline void make_mote(uniform Motes& motes, int i, uint32 draw, float xpos, float ypos, uniform float reach) {
  motes.xpos[i] = xpos;
  motes.ypos[i] = ypos;
  scatter(motes, i, draw, reach, 0);
  motes.left[i] = random_between(draw + 1, 18.5f, 42.5f);
}

static inline uniform int move_and_age(const uniform Motes& p, uniform float gravity) {
  p.left[p.count + programIndex] = 0;
  uniform int64 kept = 0;
  for (uniform int first = 0; first < p.count; first += programCount) {
    const int i = first + programIndex;
    const float xvel = p.xvel[i], yvel = p.yvel[i] + gravity;
    const float xpos = p.xpos[i] + xvel / 60, ypos = p.ypos[i] + yvel / 60;
    const int left = p.left[i];
    const bool lives = left > 0;
    pack(p.xpos + kept, xpos, lives);
    pack(p.ypos + kept, ypos, lives);
    pack(p.xvel + kept, xvel, lives);
    pack(p.yvel + kept, yvel, lives);
    store_packed(p.left + kept, left - 1, lives);
    kept += popcnt(lives);
  }
  return kept;
}

export void ispc_rockets(uniform Emitter* uniform emitter) {
  uniform Motes rockets = emitter->rockets, motes = emitter->motes;
  uniform uint32 draws = emitter->draws;
  for (uniform int born = 0; born < emitter->births; born += programCount, draws += 3 * programCount) {
    const int i = rockets.count + born + programIndex;
    const uint32 draw = draws + 3 * programIndex;
    rockets.xpos[i] = random_between(draw, 0, 800);
    rockets.ypos[i] = 600;
    rockets.xvel[i] = random_between(draw + 1, -60, 60);
    rockets.yvel[i] = -400;
    rockets.left[i] = random_between(draw + 2, 30.5f, 60.5f);
  }
  rockets.count += emitter->births;

  // One that bursts leaves no trail in that step, so its place is given to the burst.
  const uniform int first_trail = motes.count;
  for (uniform int first = 0; first < rockets.count; first += programCount, draws += 2 * programCount) {
    const int i = first + programIndex;
    make_mote(motes, first_trail + i, draws + 2 * programIndex, rockets.xpos[i], rockets.ypos[i], 20);
    motes.left[first_trail + i] = select(rockets.left[i] > 0, motes.left[first_trail + i], 0);
  }
  motes.count += rockets.count;
  rockets.left[rockets.count + programIndex] = 1;
  for (uniform int first = 0; first < rockets.count; first += programCount) {
    for (uniform int ended = packmask(rockets.left[first + programIndex] == 0); ended != 0; ended &= ended - 1) {
      const uniform int rocket = first + count_trailing_zeros(ended);
      for (uniform int born = 0; born < 45; born += programCount, draws += 2 * programCount) {
        make_mote(motes, motes.count + born + programIndex, draws + 2 * programIndex, rockets.xpos[rocket],
                  rockets.ypos[rocket], 150);
      }
      motes.count += 45;
    }
  }
  emitter->draws = draws;
  emitter->rockets.count = move_and_age(rockets, 0);
  emitter->motes.count = move_and_age(motes, 2);
}
