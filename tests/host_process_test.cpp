#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <unistd.h>

#include <atomic>

#include <thread>

#include "support.hpp"

// What sparkjit must leave alone in the process that it shares with a game.

/// A host's own stb_image, which a shared one would give way to.
extern "C" unsigned char* stbi_load(const char* /*path*/, int* /*x*/, int* /*y*/, int* /*channels*/,
                                    int /*wanted*/) {
  return nullptr;
}

namespace sparkjit::test {
namespace {

bool flushes_denormals() {
  volatile float tiny = 1e-30F;
  return tiny * 1e-10F == 0;
}

// Its name keeps it from ThreadSanitizer, which cannot see how TBB orders the host's own loop.
TEST(HostProcess, KeepsItsDenormalsInItsOwnTasksAndWords) {
  // TBB keeps the mode in which a process first uses it.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto count_flushes = [] {
    const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 3);
    std::atomic<int> flushes = 0;
    Bridge bridge;
    bridge.define({"look", {}, ValueType::number},
                  [&](const HostCall&) { return flushes += flushes_denormals() ? 1 : 0; });
    World world(
        Scene::parse("list = [{ name = 'a' }]\nsprite = [{ lists = ['a'], count = 50000, motion = '' }]",
                     "scene.toml", bridge),
        {.testing = {.threads_for_any_wave = true}});
    world.run("(look)");
    world.step();
    tbb::parallel_for(0, 300, [&](int) {
      flushes += flushes_denormals() ? 1 : 0;
      usleep(100);
    });
    return world.statistics().threaded_waves == 1 ? std::min(flushes.load(), 100) : 101;
  };
  EXPECT_EXIT(_exit(count_flushes()), testing::ExitedWithCode(0), "");
}

/// As a hardened service or a console does.
void forbid_executable_memory() {
  constexpr std::uint16_t load = BPF_LD | BPF_W | BPF_ABS;
  std::array<sock_filter, 6> rules{
      {BPF_STMT(load, offsetof(seccomp_data, nr)), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
       BPF_STMT(load, offsetof(seccomp_data, args[2])), BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
       BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog filter{rules.size(), rules.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
    _exit(2);
}

TEST(HostProcess, ThatMayNotMakeExecutableMemoryEvaluatesInSilence) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto runs = [] {
    forbid_executable_memory();
    const Scene scene =
        Scene::parse("list = [{ name = 'a' }]\nsprite = [{ lists = ['a'], program = 'add xpos 3' }]");
    scene.prepare();
    World world(scene);
    step(world, 50);
    return world.sprites(0)[0].xpos == 150 && world.statistics().kernels == 0 &&
           refusal([&] {
             World(scene, {.backend = BackendKind::compiled}).step();
           }).find("may not make executable memory") != std::string::npos;
  };
  EXPECT_EXIT(_exit(runs() ? 0 : 1), testing::ExitedWithCode(0), "^$");
}

TEST(HostProcess, MayExitWhileAnotherThreadsKernelIsCompiled) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run_and_exit = [](int microseconds) {
    std::thread([] { World(Scene::load(SPARKJIT_SOURCE_DIR "/examples/boat.toml")).step(); }).join();
    usleep(microseconds);
    std::exit(0);
  };
  for (const int microseconds : {0, 2000, 8000})
    EXPECT_EXIT(run_and_exit(microseconds), testing::ExitedWithCode(0), "");
}

TEST(HostProcess, HasNoSayInHowPicturesAreRead) {
  const Scene scene =
      Scene::parse("sprite = [{ image = 'art/leaf.png' }]", SPARKJIT_SOURCE_DIR "/examples/any.toml");
  EXPECT_GT(scene.stage().images.at(0).width, 0U);
}

}  // namespace
}  // namespace sparkjit::test
