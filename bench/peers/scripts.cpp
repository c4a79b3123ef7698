// The two usual ways to script a sprite in C++: a `switch` on its state, and a coroutine.

#include <algorithm>
#include <cmath>
#include <coroutine>
#include <exception>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "arena.hpp"
#include "kernels.hpp"
#include "random.hpp"

namespace sparkjit::bench {
namespace {

constexpr int braking_steps = 15;

/// The steps of `(wait (random 0.1s 0.5s))`.
uint8 random_wait(Agents& p) { return static_cast<uint8>(random_between(p.draws, 6.5F, 30.5F)); }

void aim(const Agents& p, int i) {
  const float dx = 400 - p.xpos[i], dy = 300 - p.ypos[i];
  const float scale = 120 / std::sqrt(std::max(dx * dx + dy * dy, 1e-20F));
  p.xvel[i] = dx * scale;
  p.yvel[i] = dy * scale;
}

void brake(const Agents& p, int i) {
  p.xvel[i] *= 0.9F;
  p.yvel[i] *= 0.9F;
}

/// In a loop of its own, since this part can use vectors.
void coast(const Agents& p) {
#pragma omp simd
  for (int i = 0; i < p.count; ++i) {
    p.xpos[i] += p.xvel[i] / 60;
    p.ypos[i] += p.yvel[i] / 60;
  }
}

void bounce(float& position, float& delta, float low, float high) {
  const float moved = position + delta;
  if (moved <= low || moved >= high) delta = -delta;
  position = std::min(std::max(moved, low), high);
}

void patrol(const Agents& p, int i) {
  bounce(p.xpos[i], p.dx[i], p.left[i], p.right[i]);
  bounce(p.ypos[i], p.dy[i], p.top[i], p.bottom[i]);
  p.frame[i] = (p.frame[i] + 1) % 4;
}

/// Keeps coroutine frames side by side in huge pages, in the order in which they are resumed.
class Frames {
 public:
  explicit Frames(std::size_t count) : count_(count) {}

  /// Every frame of one script has the same size.
  void* take(std::size_t size) {
    size = (size + alignof(std::max_align_t) - 1) / alignof(std::max_align_t) * alignof(std::max_align_t);
    if (!arena_) arena_.emplace(1, count_ * size).allocate(count_ * size, next_);
    return std::exchange(next_, next_ + size);
  }

 private:
  std::size_t count_;
  std::optional<Arena> arena_;
  std::byte* next_ = nullptr;
};

struct Cast {
  Agents pool;
  Frames frames;
  std::vector<std::coroutine_handle<>> scripts;
};

/// `co_yield n` waits for n steps. Frames hold nothing to destroy, and go with their arena.
struct Script {
  struct promise_type {
    promise_type(Cast& cast, int i) : timer(cast.pool.timer + i) {}
    static void* operator new(std::size_t size, Cast& cast, int /*sprite*/) { return cast.frames.take(size); }
    static void operator delete(void* /*frame*/) {}

    Script get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(uint8 steps) {
      *timer = steps;
      return {};
    }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }

    uint8* timer;
  };
  std::coroutine_handle<> handle;
};

Script hunter(Cast& cast, int i) {
  for (;;) {
    co_yield random_wait(cast.pool);
    aim(cast.pool, i);
    co_yield random_wait(cast.pool);
    for (int step = 0; step < braking_steps; ++step) {
      brake(cast.pool, i);
      co_yield 1;
    }
  }
}

Script guardian(Cast& cast, int i) {
  for (;;) {
    patrol(cast.pool, i);
    co_yield cast.pool.every[i];
  }
}

/// Timers stay in a column, so a script that waits is not resumed and its frame is not touched.
Kernel<Agents> schedule(Script (*script)(Cast&, int)) {
  return [script, cast = std::shared_ptr<Cast>()](Agents* pool) mutable {
    const Agents p = *pool;
    if (!cast) {
      cast.reset(new Cast{p, Frames(p.count)});
      for (int i = 0; i < p.count; ++i) cast->scripts.push_back(script(*cast, i).handle);
    }
    const std::coroutine_handle<>* scripts = cast->scripts.data();
    for (int i = 0; i < p.count; ++i) {
      if (--p.timer[i] == 0) scripts[i].resume();
    }
  };
}

}  // namespace

void scalar::hunters(Agents* pool) {
  Agents p = *pool;
  for (int i = 0; i < p.count; ++i) {
    if (--p.timer[i] != 0) {
      if (p.state[i] == keep_braking) brake(p, i);
      continue;
    }
    switch (p.state[i]) {
      case begin_dash:
        aim(p, i);
        p.timer[i] = random_wait(p);
        p.state[i] = begin_braking;
        break;
      case begin_braking:
        brake(p, i);
        p.timer[i] = braking_steps;
        p.state[i] = keep_braking;
        break;
      default: p.timer[i] = random_wait(p); p.state[i] = begin_dash;
    }
  }
  pool->draws = p.draws;
  coast(p);
}

void scalar::guardians(Agents* pool) {
  const Agents p = *pool;
  for (int i = 0; i < p.count; ++i) {
    if (--p.timer[i] != 0) continue;
    patrol(p, i);
    p.timer[i] = p.every[i];
  }
}

Kernel<Agents> coroutines::hunters() {
  return [resume = schedule(hunter)](Agents* pool) {
    resume(pool);
    coast(*pool);
  };
}

Kernel<Agents> coroutines::guardians() { return schedule(guardian); }

}  // namespace sparkjit::bench
