#include "sparkjit/ahead_of_time.hpp"

#include <gmock/gmock.h>

#include "sparkjit/inspect.hpp"
#include "sparkjit/world.hpp"

extern "C" const sj_kernels tried_kernels, general_kernels;

namespace sparkjit {
namespace {

using testing::HasSubstr;

auto refuses(const std::string& reason) { return testing::ThrowsMessage<Error>(HasSubstr(reason)); }

World after_a_second(const WorldOptions& options) {
  World world(Scene::load(SPARKJIT_SCENE), options);
  for (int step = 0; step < 60; ++step) world.step();
  EXPECT_THAT(world.errors(), testing::IsEmpty());
  return world;
}

TEST(AheadOfTime, GivesTheInterpretersHashOnEveryInstructionSet) {
  const World expected = after_a_second({.backend = BackendKind::interpreter});
  EXPECT_GT(expected.statistics().live, 2000);
  for (const Isa isa : system_info().instruction_sets) {
    for (const sj_kernels* kernels : {&tried_kernels, &general_kernels})
      EXPECT_EQ(after_a_second({.backend = BackendKind::compiled, .isa = isa, .kernels = kernels}).hash(),
                expected.hash())
          << to_string(isa);
  }
}

TEST(AheadOfTime, ATrialRunFindsTheKernelsThatTheJitMakes) {
  const auto kernels_found = [](const sj_kernels& kernels) {
    return after_a_second({.threads = 1, .kernels = &kernels}).statistics().kernels;
  };
  EXPECT_GT(kernels_found(tried_kernels), kernels_found(general_kernels));
  const auto size_after = [](std::uint64_t steps) {
    return compile_object(Scene::load(SPARKJIT_SCENE),
                          {.instruction_sets = {Isa::neon}, .trial_steps = steps})
        .size();
  };
  EXPECT_GT(size_after(10), size_after(0));
}

TEST(AheadOfTime, ContinuesASavedWorld) {
  World saved = after_a_second({});
  World restored = World::restore(saved.scene(), saved.save(), {.kernels = &tried_kernels});
  for (World* world : {&saved, &restored}) world->step();
  EXPECT_EQ(restored.hash(), saved.hash());
}

TEST(AheadOfTime, EvaluatesWhatWasNotCompiled) {
  World world = after_a_second({.kernels = &tried_kernels}),
        expected = after_a_second({.backend = BackendKind::interpreter});
  for (World* each : {&world, &expected}) {
    const SpriteId spark = each->sprite("spark");
    each->load_program(spark, "add xpos, 77", Language::assembly);
    each->run("(emit surprise)");
    each->set(spark, each->property("red"), 0.5);
    for (int step = 0; step < 10; ++step) each->step();
  }
  EXPECT_EQ(world.hash(), expected.hash());
  EXPECT_EQ(world.statistics().compile_seconds, 0);
}

TEST(AheadOfTime, AnotherScenesKernelsAreRefusedOnlyIfCompiledOnesAreDemanded) {
  const Scene other =
      Scene::parse("list = [{ name = 'a' }]\nsprite = [{ lists = ['a'], program = 'add xpos, 77' }]");
  World world(other, {.kernels = &tried_kernels}),
      demanding(other, {.backend = BackendKind::compiled, .kernels = &tried_kernels});
  world.step();
  EXPECT_EQ(world.sprites(0)[0].xpos, 77);
  EXPECT_THAT([&] { demanding.step(); }, refuses("without one of its programs"));
}

TEST(AheadOfTime, RefusesAnotherVersionsKernels) {
  alignas(8) const char header[64] = "sparkjit 0.0.1";
  EXPECT_THAT([&] { World(Scene::parse(""), {.kernels = reinterpret_cast<const sj_kernels*>(header)}); },
              refuses("compiled by sparkjit 0.0.1, but this is sparkjit " + system_info().version));
}

TEST(AheadOfTime, RefusesBadOptions) {
  const Scene scene = Scene::parse("");
  EXPECT_THAT([&] { compile_object(scene, {.symbol = "a b"}); }, refuses("not a C identifier"));
  EXPECT_THAT([&] { compile_object(scene, {.instruction_sets = {Isa::neon, Isa::avx2}}); },
              refuses("one architecture"));
}

}  // namespace
}  // namespace sparkjit
