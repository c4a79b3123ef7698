// Gives each kernel a pool that starts as the workload's scene does.

#include "peers.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "arena.hpp"
#include "kernels.hpp"
#include "random.hpp"

namespace sparkjit::bench {
namespace {

class ParticleSimulation final : public Simulation {
 public:
  /// How a scene's `count` becomes particles.
  struct Start {
    int room_for_each;  ///< The most particles that one counted sprite can have alive.
    void (*place)(Particles& pool, int count);
  };

  ParticleSimulation(const Start& start, int count, Kernel<Particles> kernel)
      : arena_(6, sizeof(int) * count * start.room_for_each), kernel_(std::move(kernel)) {
    Particles& p = pool_;
    arena_.allocate(count * start.room_for_each, p.xpos, p.ypos, p.xvel, p.yvel, p.age, p.frame);
    start.place(pool_, count);
  }

  void step() override { kernel_(&pool_); }

  std::vector<SpriteState> sprites() const override {
    const Particles& p = pool_;
    std::vector<SpriteState> states(p.count);
    for (int i = 0; i < p.count; ++i) {
      states[i] = {1.0 * p.xpos[i], 1.0 * p.ypos[i], 1.0 * p.xvel[i], 1.0 * p.yvel[i], p.frame[i], p.age[i]};
    }
    return states;
  }

 private:
  Arena arena_;
  Particles pool_{};
  Kernel<Particles> kernel_;
};

class AgentSimulation final : public Simulation {
 public:
  using Start = void (*)(Agents& pool);

  AgentSimulation(Start place, int count, Kernel<Agents> kernel)
      : arena_(15, sizeof(float) * count), pool_{.count = count}, kernel_(std::move(kernel)) {
    Agents& p = pool_;
    arena_.allocate(count, p.xpos, p.ypos, p.xvel, p.yvel, p.state, p.timer, p.every, p.frame);
    arena_.allocate(count, p.dx, p.dy, p.left, p.right, p.top, p.bottom, p.mass);
    std::fill_n(p.timer, count, 1);
    place(pool_);
  }

  void step() override {
    kernel_(&pool_);
    pool_.time = static_cast<float>(std::fmod(++steps_ / 60.0, 2 * std::numbers::pi));
    pool_.cycle = static_cast<float>(std::fmod(steps_ / 60.0 / 1024, 1));
  }

  std::vector<SpriteState> sprites() const override {
    const Agents& p = pool_;
    std::vector<SpriteState> states(p.count);
    for (int i = 0; i < p.count; ++i) {
      states[i] = {p.xpos[i], p.ypos[i], p.xvel[i], p.yvel[i], p.frame[i], steps_, true};
    }
    return states;
  }

 private:
  Arena arena_;
  Agents pool_;
  Kernel<Agents> kernel_;
  int steps_ = 0;
};

class EmitterSimulation final : public Simulation {
 public:
  using Start = int;  ///< The most sprites that can be alive for each birth in a step.

  EmitterSimulation(Start room_for_each, int count, Kernel<Emitter> kernel)
      : arena_(16, sizeof(float) * count * room_for_each),
        emitter_{.births = count},
        kernel_(std::move(kernel)) {
    for (Motes* p : {&emitter_.motes, &emitter_.rockets})
      arena_.allocate(count * room_for_each, p->xpos, p->ypos, p->xvel, p->yvel, p->alpha, p->fade, p->scale,
                      p->left);
  }

  void step() override { kernel_(&emitter_); }

  std::vector<SpriteState> sprites() const override {
    const Motes& p = emitter_.motes;
    std::vector<SpriteState> states(p.count);
    for (int i = 0; i < p.count; ++i)
      states[i] = {p.xpos[i], p.ypos[i], p.xvel[i], p.yvel[i], 0, no_age, true};
    return states;
  }

 private:
  Arena arena_;
  Emitter emitter_;
  Kernel<Emitter> kernel_;
};

/// A scene's `spread`. Whole numbers include both ends.
template <typename T, typename Pool>
void spread(Pool& pool, T* column, int middle, int reach) {
  const float low = middle - reach, high = middle + reach + (std::is_integral_v<T> ? 1 : 0);
  std::generate_n(column, pool.count, [&] {
    const float value = random_between(pool.draws, low, high);
    return static_cast<T>(std::is_integral_v<T> ? std::min(std::floor(value), high - 1) : value);
  });
}

void place_emitters(Particles& p, int count) { p.emitters = count; }

void place_ballistic(Particles& p, int count) {
  p.count = count;
  std::fill_n(p.xpos, count, 400);
  std::fill_n(p.ypos, count, 550);
  spread(p, p.xvel, 0, 4);
  spread(p, p.yvel, -14, 3);
}

void place_flicker(Particles& p, int count) {
  p.count = count;
  std::fill_n(p.xpos, count, 400);
  std::fill_n(p.ypos, count, 300);
}

void place_anywhere(Agents& p) {
  spread(p, p.xpos, 400, 400);
  spread(p, p.ypos, 300, 300);
}

void place_rain(Particles& p, int count) {
  p.count = count;
  spread(p, p.xpos, 960, 800);
  spread(p, p.ypos, 300, 300);
  spread(p, p.xvel, -1, 1);
  spread(p, p.yvel, 9, 3);
}

void place_bodies(Agents& p) {
  place_anywhere(p);
  spread(p, p.mass, 3, 1);
}

void place_guardians(Agents& p) {
  spread(p, p.xpos, 400, 100);
  spread(p, p.ypos, 300, 50);
  spread(p, p.dx, 0, 4);
  spread(p, p.dy, 0, 4);
  spread(p, p.left, 200, 100);
  spread(p, p.right, 600, 100);
  spread(p, p.top, 150, 100);
  spread(p, p.bottom, 450, 100);
  std::generate_n(p.every, p.count, [&] { return 1 + static_cast<uint8>(random_between(p.draws, 0, 4)); });
}

template <typename Kind>
struct Recipe {
  const char* workload;
  typename Kind::Start start;

  /// A kernel with state is made anew for each simulation.
  template <typename MakeKernel>
  Peer made_by(const char* name, MakeKernel make) const {
    return {workload, name,
            [start = start, make](int count) { return std::make_unique<Kind>(start, count, make()); }};
  }
  template <typename Pool>
  Peer run_by(const char* name, void (*kernel)(Pool*)) const {
    return made_by(name, [kernel] { return kernel; });
  }
};

constexpr Recipe<ParticleSimulation> ballistic{"ballistic", {1, place_ballistic}};
constexpr Recipe<ParticleSimulation> fountain{"fountain", {24, place_emitters}};
constexpr Recipe<ParticleSimulation> embers{"embers", {65, place_emitters}};
constexpr Recipe<ParticleSimulation> flicker{"flicker", {1, place_flicker}};
constexpr Recipe<ParticleSimulation> rain_map{"rain-map", {1, place_rain}};
constexpr Recipe<ParticleSimulation> rain_boxes{"rain-boxes", {1, place_rain}};
constexpr Recipe<AgentSimulation> drift{"drift", place_bodies};
constexpr Recipe<AgentSimulation> swirl{"swirl", place_anywhere};
constexpr Recipe<AgentSimulation> hunters{"hunters", place_anywhere};
constexpr Recipe<AgentSimulation> guardians{"guardians", place_guardians};

}  // namespace

std::vector<Peer> peers() {
  std::vector<Peer> all = {
      ballistic.run_by("c++", baseline::ballistic),
      fountain.run_by("c++", baseline::fountain),
      embers.run_by("c++", baseline::embers),
      flicker.run_by("c++", baseline::flicker),
      swirl.run_by("c++", baseline::swirl),
      drift.run_by("c++", baseline::drift),
      rain_map.made_by("c++", scalar::rain_on_map),
      rain_boxes.made_by("c++", scalar::rain_on_boxes),
      hunters.run_by("switch", scalar::hunters),
      guardians.run_by("switch", scalar::guardians),
      hunters.made_by("coroutines", coroutines::hunters),
      guardians.made_by("coroutines", coroutines::guardians),
#ifdef SPARKJIT_ISPC_COMMAND
      ballistic.run_by("ispc", ispc_ballistic),
      fountain.run_by("ispc", ispc_fountain),
      embers.run_by("ispc", ispc_embers),
      flicker.run_by("ispc", ispc_flicker),
      swirl.run_by("ispc", ispc_swirl),
      hunters.run_by("ispc", ispc_hunters),
      guardians.run_by("ispc", ispc_guardians),
      Recipe<EmitterSimulation>{"sparks", 56}.run_by("ispc", ispc_sparks),
      Recipe<AgentSimulation>{"smoke", place_anywhere}.run_by("ispc", ispc_smoke),
      Recipe<EmitterSimulation>{"rockets", 106 * 44}.run_by("ispc", ispc_rockets),
#endif
  };
#ifdef SPARKJIT_LUAJIT
  for (const auto& recipe : {ballistic, fountain, embers, flicker}) {
    all.push_back(recipe.made_by("luajit", [name = recipe.workload] { return lua_kernel(name); }));
  }
#endif
  return all;
}

Isa peer_isa() { return Isa::SPARKJIT_PEER_ISA; }

const char* peer_vectors() { return SPARKJIT_PEER_VECTORS; }

std::vector<std::string> ispc_fountain_command() {
#ifdef SPARKJIT_ISPC_COMMAND
  return {SPARKJIT_ISPC_COMMAND, std::string(SPARKJIT_PEERS_DIR) + "/fountain.ispc", "-o", "/dev/null"};
#else
  return {};
#endif
}

}  // namespace sparkjit::bench
