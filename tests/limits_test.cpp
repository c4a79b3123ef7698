#include <fmt/format.h>
#include <pthread.h>

#include "support.hpp"

// The command at each limit, and when the system lets it down.
namespace sparkjit::test {
namespace {

using testing::HasSubstr;

/// A refusal that took long would end with a signal.
const std::string within_bounds = can_measure_memory ? "ulimit -d 4194304; ulimit -t 30" : "";

const std::string seed_sprite = "list = [{ name = 'all' }]\n[[sprite]]\nname = 'seed'\nlists = ['all']\n";

std::string motion(const std::string& source) { return seed_sprite + "motion = '''" + source + "'''"; }

/// Defines `f0` to `f<levels>`, each of which calls the one before twice.
std::string doubling(int levels) {
  std::string source = "(defn f0 (x) (+ x time))";
  for (int level = 1; level <= levels; ++level)
    source += fmt::format("(defn f{0} (x) (f{1} (f{1} x)))", level, level - 1);
  return source;
}

void expect_refusal(const std::string& scene, const std::string& message) {
  const Scratch scratch;
  const Outcome outcome =
      run_command({"run", scratch.write("s.toml", scene), "--steps", "1"}, "", within_bounds);
  EXPECT_EQ(outcome.status, 1) << message;
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("s.toml"), HasSubstr(message)));
}

TEST(Limits, OfSpritesAreMetQuicklyInFourGigabytes) {
  expect_refusal(seed_sprite + "program = '''clone seed\nl-add all\nclone seed\nl-add all'''",
                 "max_sprites, which is 33554432");
  expect_refusal(motion("(spawn seed :into all :count 8 :xvel (random))"), "max_sprites, which is 33554432");
  expect_refusal(motion("(spawn seed :into all :count 1e12)"), "max_sprites, which is 33554432");
  expect_refusal("[[sprite]]\ncount = 1_000_000_000_000", "max_sprites");
}

TEST(Limits, OfAStepAreMetQuicklyInFourGigabytes) {
  expect_refusal(seed_sprite + "program = '''clone seed\nl-add all'''", "limit of 1000 waves");
  expect_refusal(motion("(on x (set! xpos 1)) (repeat 5000 (emit x))"), "at most 4096 events");
  expect_refusal(motion("(loop (set! xpos 1))"), "budget of 10000");
}

TEST(Limits, OfSourcesAreMetQuicklyInFourGigabytes) {
  expect_refusal(repeated("#\n", 9 << 20), "limit of 16 MiB");
  expect_refusal(motion(repeated("(", 1'000'000)), "nesting limit of 256");
  expect_refusal(motion(repeated("()", 2'000'001)), "limit of 2000000 words and forms");
  expect_refusal(motion(doubling(60) + "(set! xpos (f60 1))"), "limit of 100000 operations");
}

TEST(Limits, ManyLargeProgramsAddUp) {
  if (!can_measure_memory) GTEST_SKIP() << "with a sanitizer this takes minutes";
  std::string source = doubling(13);
  for (int n = 0; n < 5000; ++n) source += fmt::format("(emit a (f13 {}))", n);
  expect_refusal("[[motion]]\nsource = '" + source + "'", "together are past the limit of 10000000 forms");
}

TEST(Limits, ACommandCannotSpawnATrillion) {
  const Scratch scratch;
  const Outcome outcome = run_command(
      {"run", scratch.write("s.toml", seed_sprite), "--steps", "1", "--commands", "-"},
      R"({"command": "spawn", "prototype": "seed", "list": "all", "count": 1e12})", within_bounds);
  EXPECT_THAT(outcome.err, HasSubstr("would pass max_sprites"));
  EXPECT_THAT(outcome.out, HasSubstr("\"live\":1,"));
}

TEST(Limits, APictureThatClaimsAHugeSizeIsNotRead) {
  const Scratch scratch;
  for (const std::uint32_t side : {16'385U, 60'000U, 0x7FFFFFFFU}) {
    std::string png("\x89PNG\r\n\x1A\n\0\0\0\rIHDR", 16);
    for (int byte = 0; byte < 8; ++byte) png += static_cast<char>(side >> (24 - 8 * (byte % 4)));
    png += std::string("\x08\x06\0\0\0crc.\0\0\0\0IDAT", 17);
    expect_refusal("[[sprite]]\nimage = '" + scratch.write("huge.png", png) + "'", "limit of 16384");
  }
}

std::string load_errors_on_a_stack_of(std::size_t bytes, std::string scene) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_t thread{};
  const auto load = [](void* text) -> void* {
    std::string& given = *static_cast<std::string*>(text);
    given = refusal([&] {
      for (const WorldOptions& options : each_backend()) World(Scene::parse(given), options).step();
    });
    return nullptr;
  };
  EXPECT_EQ(pthread_create(&thread, &attributes, load, &scene), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return scene;
}

TEST(Limits, DeepFormsOnASmallStackAreRefused) {
  if (!can_measure_memory) GTEST_SKIP();
  for (const auto& [opening, closing] :
       {std::pair{"(for 1 ", ")"}, {"(states (a ", " -> a))"}, {"(par (wait 1) ", ")"}}) {
    const auto nested = [&, before = opening, after = closing](int calls) {
      std::string source = "(defmotion f0 () (wait 1))";
      for (int n = 1; n <= calls; ++n)
        source +=
            fmt::format("(defmotion f{} () {}(f{}){})", n, repeated(before, 10), n - 1, repeated(after, 10));
      return motion(source + fmt::format("(f{})", calls));
    };
    EXPECT_EQ(load_errors_on_a_stack_of(256 << 10, nested(2)), "");
    for (const int calls : {4, 8, 16, 32}) {
      EXPECT_THAT(load_errors_on_a_stack_of(256 << 10, nested(calls)),
                  testing::AnyOf("", HasSubstr("this thread's stack")));
    }
    EXPECT_THAT(load_errors_on_a_stack_of(1 << 20, nested(68)), HasSubstr("this thread's stack"));
  }
}

/// Runs with `--save` over a good file, which must stay as it is, and alone.
void expect_old_save_kept(const std::string& scene, const std::vector<std::string>& options,
                          const std::string& setup, const std::string& message) {
  const Scratch scratch, saves;
  std::vector<std::string> line{"run", scratch.write("s.toml", scene), "--save", saves.write("w", "good")};
  line.insert(line.end(), options.begin(), options.end());
  const Outcome outcome = run_command(line, "", setup);
  EXPECT_EQ(outcome.status, 1) << setup;
  EXPECT_THAT(outcome.err, HasSubstr(message)) << setup;
  EXPECT_EQ(read_file(saves.path("w")), "good");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(saves.path("")), {}), 1);
}

std::string coasting(int count) {
  return fmt::format(
      "{}[[sprite]]\nlists = ['all']\ncount = {}\nspread = {{ xvel = 9, yvel = 9 }}\nmotion = ''",
      seed_sprite, count);
}

TEST(Mishaps, AFailedAllocation) {
  if (!can_measure_memory) GTEST_SKIP();
  // While populating, while stepping, and while saving.
  for (const int megabytes : {100, 300, 600})
    expect_old_save_kept(coasting(20'000'000), {"--steps", "2"}, fmt::format("ulimit -d {}000", megabytes),
                         "out of memory");
}

TEST(Mishaps, AFullDisk) {
  // The limit on a file's size stands in for one.
  expect_old_save_kept(coasting(10'000), {"--steps", "1"}, "trap '' XFSZ; ulimit -f 8", "File too large");
  expect_old_save_kept(coasting(1), {"--steps", "1", "--dump", "every"}, "exec >/dev/full", "No space left");
}

TEST(Mishaps, AClosedPipe) {
  expect_old_save_kept(coasting(10'000), {"--steps", "1000", "--dump", "every"},
                       "exec > >(head -c 1 >/dev/null)", "Broken pipe");
}

TEST(Mishaps, CtrlC) {
  // The signal goes to the command once it has printed something.
  expect_old_save_kept(coasting(1), {"--steps", "1000000000", "--dump", "every"},
                       "exec > >(head -c 1 >/dev/null; kill -INT $$; cat >/dev/null)", "interrupted");
}

}  // namespace
}  // namespace sparkjit::test
