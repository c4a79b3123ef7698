#include "trial.hpp"

#include "attempt.hpp"
#include "backends.hpp"
#include "engine.hpp"

namespace sparkjit {
namespace {

/// Each a few steps apart, so that blocks hold instances of different ages.
constexpr std::uint64_t trial_plays = 16, steps_between_plays = 3;

void run_trial(const Effect& scene, Isa isa, std::uint64_t steps) {
  // On one thread, blocks ask for kernels in one order, so the result is the same every time.
  const WorldOptions options{
      .backend = BackendKind::evaluator, .isa = isa, .threads = 1, .trails = Trails::none};
  Engine engine(scene, backend_maker(options), options);
  engine.start(scene.seed);
  while (engine.steps < steps) {
    for (const std::uint32_t place : scene.places[0].children) {
      // One that there is no room for is passed over.
      if (engine.steps % steps_between_plays == 0 && engine.steps < trial_plays * steps_between_plays)
        attempt([&] { engine.instances().play(place, {}); });
    }
    engine.step();
  }
  engine.close();
}

}  // namespace

std::vector<std::shared_ptr<const Kernel>> likely_kernels(const Effect& scene, Isa isa, std::uint64_t steps,
                                                          bool with_widest) {
  if (steps > 0) run_trial(scene, isa, steps);
  std::vector<std::shared_ptr<const Kernel>> kernels;
  for (const EffectPlace& place : scene.places) {
    const Effect& effect = place.as.effect ? *place.as.effect : scene;
    const Programs& programs = effect.catalog.programs;
    for (CodeId code = 1; code < programs.code_count(); ++code) {
      for (const PartId id : parts_of(programs, code)) {
        if (!with_widest && id.scalar_type != programs.scalar_type_of_code(code)) continue;
        const std::shared_ptr<PartKernels> part = effect.kernels->find(effect.catalog, id, {isa});
        part->standard(StandardVariant::small);
        if (with_widest) part->standard(StandardVariant::any);
      }
    }
    std::ranges::copy(effect.kernels->all({isa}), std::back_inserter(kernels));
  }
  return kernels;
}

std::shared_ptr<const Effect> with_empty_libraries(const Effect& effect) {
  const auto copy = std::make_shared<Effect>(effect);
  copy->kernels = std::make_shared<KernelLibrary>();
  for (EffectPlace& place : copy->places) {
    if (place.as.effect) place.as.effect = with_empty_libraries(*place.as.effect);
  }
  return copy;
}

}  // namespace sparkjit
