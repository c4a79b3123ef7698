// The baseline: a general particle pool in C++ with Highway. Like the engine, it keeps draw order.

#define HWY_COMPILE_ONLY_STATIC
#include <hwy/highway.h>

#include <array>
#include <cmath>
#include <cstdint>

#include "kernels.hpp"
#include "random.hpp"

namespace sparkjit::bench::baseline {

static constexpr auto make_packing_orders() {
  std::array<int, 256 * 8> orders{};
  for (int mask = 0; mask < 256; ++mask) {
    for (int lane = 0, next = mask * 8; lane < 8; ++lane) {
      if ((mask >> lane & 1) != 0) orders[next++] = lane;
    }
  }
  return orders;
}

extern "C" {
/// For each mask of eight lanes, the set lanes in order. The ISPC kernels read it too.
alignas(64) extern constexpr auto packing_orders = make_packing_orders();
}

namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::int32_t> ints;
constexpr hn::ScalableTag<std::uint32_t> words;
constexpr int lanes = hn::MaxLanes(ints);
using Ints = hn::Vec<decltype(ints)>;
using Words = hn::Vec<decltype(words)>;

Ints splat(int value) { return hn::Set(ints, value); }
Words splat_word(std::uint32_t value) { return hn::Set(words, value); }
Ints load(const int* column) { return hn::Load(ints, column); }
void store(int* column, Ints value) { hn::StoreU(value, ints, column); }

/// Moves the chosen lanes to the front.
Ints compress(Ints value, hn::Mask<decltype(ints)> chosen) {
#if HWY_TARGET == HWY_AVX2
  // Built with GCC, `hn::Compress` copies its table to the stack at each call, and is ten times slower.
  std::array<std::uint8_t, 8> mask{};
  hn::StoreMaskBits(ints, chosen, mask.data());
  return hn::TableLookupLanes(value, hn::SetTableIndices(ints, &packing_orders[mask[0] * 8]));
#else
  return hn::Compress(value, chosen);
#endif
}

/// Gives each lane one hash, and cuts several small draws from it.
class Dice {
 public:
  explicit Dice(std::uint32_t first) : counter_(hn::Iota(words, first)) {}

  void roll() {
    bits_ = random_bits(counter_, splat_word);
    counter_ += splat_word(lanes);
  }
  Ints jitter(int reach) {
    const Words scaled = bits_ * splat_word(2 * reach + 1);
    bits_ = scaled & splat_word(0xffffff);
    return hn::BitCast(ints, hn::ShiftRight<24>(scaled)) - splat(reach);
  }
  /// Must be the last draw of a roll.
  auto one_in(int odds) const { return hn::BitCast(ints, bits_) < splat((1 << 24) / odds); }

 private:
  Words counter_, bits_ = hn::Zero(words);
};

Dice take_dice(Particles* pool, int count) {
  const Dice dice(pool->draws);
  pool->draws += count;
  return dice;
}

struct Species {
  int yvel, xvel_jitter, yvel_jitter, age_jitter, gravity, lifetime;
};

int count_firing(Particles* pool, int odds) {
  Dice dice = take_dice(pool, pool->emitters);
  int firing = 0;
  int left = pool->emitters;
  for (; left >= lanes; left -= lanes) {
    dice.roll();
    firing += hn::CountTrue(ints, dice.one_in(odds));
  }
  dice.roll();
  return firing + hn::CountTrue(ints, hn::And(dice.one_in(odds), hn::FirstN(ints, left)));
}

template <Species species>
void emit(Particles* pool, int births) {
  Dice dice = take_dice(pool, births);
  const Particles p = *pool;
  for (int i = p.count; i < p.count + births; i += lanes) {
    dice.roll();
    store(p.xpos + i, splat(400));
    store(p.ypos + i, splat(550));
    store(p.xvel + i, dice.jitter(species.xvel_jitter));
    store(p.yvel + i, dice.jitter(species.yvel_jitter) + splat(species.yvel));
    store(p.age + i, dice.jitter(species.age_jitter) + splat(1));
  }
  pool->count += births;
}

/// Moves, ages and compacts in one sweep.
template <Species species>
void move_and_reap(Particles* pool) {
  const Particles p = *pool;
  // The lanes past the end die, so the loop needs no tail.
  store(p.age + p.count, splat(species.lifetime));
  std::size_t kept = 0;
  for (int i = 0; i < p.count; i += lanes) {
    const Ints xvel = load(p.xvel + i), yvel = load(p.yvel + i), age = load(p.age + i);
    const Ints xpos = load(p.xpos + i) + xvel, ypos = load(p.ypos + i) + yvel;
    // Worth a tenth once the pool outgrows the second-level cache.
    for (const int* column : {p.xpos, p.ypos, p.xvel, p.yvel, p.age}) __builtin_prefetch(column + i + 256);
    const auto lives = age < splat(species.lifetime);
    const auto keep = [&](auto pack) {
      store(p.xpos + kept, pack(xpos));
      store(p.ypos + kept, pack(ypos));
      store(p.xvel + kept, pack(xvel));
      store(p.yvel + kept, pack(yvel + splat(species.gravity)));
      store(p.age + kept, pack(age + splat(1)));
    };
    // The branch pays only where deaths come together, so that it is predicted.
    if (species.age_jitter == 0 && hn::AllTrue(ints, lives)) {
      keep([](Ints value) { return value; });
      kept += lanes;
    } else {
      keep([&](Ints value) { return compress(value, lives); });
      kept += hn::CountTrue(ints, lives);
    }
  }
  pool->count = static_cast<int>(kept);
}

}  // namespace

void ballistic(Particles* pool) {
  const Particles p = *pool;
  for (int i = 0; i < p.count; i += lanes) {
    const Ints yvel = load(p.yvel + i);
    store(p.xpos + i, load(p.xpos + i) + load(p.xvel + i));
    store(p.ypos + i, load(p.ypos + i) + yvel);
    store(p.yvel + i, yvel + splat(1));
    store(p.age + i, load(p.age + i) + splat(1));
  }
}

void fountain(Particles* pool) {
  constexpr Species spark{.yvel = -14, .xvel_jitter = 4, .yvel_jitter = 3, .gravity = 1, .lifetime = 24};
  emit<spark>(pool, count_firing(pool, 4));
  move_and_reap<spark>(pool);
}

void embers(Particles* pool) {
  constexpr Species ember{.yvel = -6, .xvel_jitter = 5, .yvel_jitter = 2, .age_jitter = 25, .lifetime = 40};
  emit<ember>(pool, pool->emitters);
  move_and_reap<ember>(pool);
}

void flicker(Particles* pool) {
  Dice dice = take_dice(pool, pool->count);
  const Particles p = *pool;
  for (int i = 0; i < p.count; i += lanes) {
    dice.roll();
    store(p.xpos + i, load(p.xpos + i) + dice.jitter(2));
    store(p.ypos + i, load(p.ypos + i) + dice.jitter(2));
    const Ints frame = load(p.frame + i) + hn::IfThenElseZero(dice.one_in(5), splat(1));
    store(p.frame + i, hn::IfThenZeroElse(frame == splat(6), frame));
    store(p.age + i, load(p.age + i) + splat(1));
  }
}

// With -ffast-math this loop calls glibc's vector sine and cosine.
void swirl(Agents* pool) {
  const Agents p = *pool;
#pragma omp simd
  for (int i = 0; i < p.count; ++i) {
    const float xpos = p.xpos[i], ypos = p.ypos[i];
    const float dx = 400 - xpos, dy = 300 - ypos;
    const float pull = 8 / std::sqrt(dx * dx + dy * dy + 1);
    const float xvel = 0.99F * p.xvel[i] + pull * dx + 3 * std::sin(0.02F * ypos + p.time);
    const float yvel = 0.99F * p.yvel[i] + pull * dy + 3 * std::cos(0.02F * xpos - p.time);
    p.xvel[i] = xvel;
    p.yvel[i] = yvel;
    p.xpos[i] = xpos + xvel / 60;
    p.ypos[i] = ypos + yvel / 60;
  }
}

void drift(Agents* pool) {
  const Agents p = *pool;
#pragma omp simd
  for (int i = 0; i < p.count; ++i) {
    const float dx = p.xpos[i] - 400, dy = p.ypos[i] - 300, square = dx * dx + dy * dy;
    const float whirl = square <= 400 * 400 ? 90 / std::sqrt(square + 1e-20F) : 0;
    const float step = 1 / (60 * p.mass[i] + 2);
    p.xvel[i] += step * 2 * (20 - whirl * dy - p.xvel[i]);
    p.yvel[i] += step * (12 + 2 * (whirl * dx - p.yvel[i]));
    p.xpos[i] += p.xvel[i] / 60;
    p.ypos[i] += p.yvel[i] / 60;
  }
}

}  // namespace sparkjit::bench::baseline
