#include <sys/stat.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "sparkjit/inspect.hpp"
#include "sparkjit/pending_file.hpp"
#include "support.hpp"

namespace sparkjit::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

const std::filesystem::path conformance_cases = SPARKJIT_SOURCE_DIR "/tests/conformance";
const std::string fountain = conformance_cases / "mcp-fountain.toml";

/// With each list's rows sorted, since a case does not say their order.
std::vector<json> parse_lines(const std::string& text) {
  std::vector<json> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(json::parse(line));
    if (!lines.back().contains("lists")) continue;
    for (json& rows : lines.back()["lists"]) std::sort(rows.begin(), rows.end());
  }
  return lines;
}

void expect_conformance(const std::string& scene, const std::filesystem::path& states,
                        const WorldOptions& mode) {
  const std::vector<json> expected = parse_lines(read_file(states));
  constexpr std::array backends{"jit", "interp", "eval", "compiled"};
  const Outcome outcome = run_command({"run", scene, "--steps", std::to_string(expected.size()), "--dump",
                                       "every", "--isa", std::string(to_string(mode.isa)), "--backend",
                                       backends[static_cast<std::size_t>(mode.backend)]});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  std::vector<json> lines = parse_lines(outcome.out);
  lines.pop_back();
  EXPECT_EQ(lines, expected) << states;
}

class Conformance : public testing::TestWithParam<WorldOptions> {};
INSTANTIATE_TEST_SUITE_P(, Conformance, testing::ValuesIn(every_mode()), mode_name);

TEST_P(Conformance, EveryCaseGivesItsStates) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(conformance_cases)) {
    if (entry.path().extension() != ".jsonl") continue;
    expect_conformance(std::filesystem::path(entry).replace_extension(".toml"), entry, GetParam());
    ++count;
  }
  EXPECT_EQ(count, 21);
}

TEST_P(Conformance, EveryMotionCaseGivesItsStatesFromJson) {
  const Scratch scratch;
  int programs = 0;
  for (const auto& entry : std::filesystem::directory_iterator(conformance_cases)) {
    const std::filesystem::path& path = entry.path();
    if (!path.stem().string().starts_with("motion-") || path.extension() != ".toml") continue;
    std::string scene = read_file(path);
    const std::string key = "\nmotion = ";
    for (std::size_t at = 0; (at = scene.find(key)) != std::string::npos;) {
      const std::string quote = scene.substr(at + key.size()).starts_with(R"(""")") ? R"(""")" : "\"";
      const std::size_t start = at + key.size() + quote.size(), end = scene.find(quote, start);
      const std::string file = std::to_string(++programs) + ".json";
      scratch.write(file, motion_to_json(scene.substr(start, end - start)));
      scene.replace(at, end + quote.size() - at, "\nfile = '" + file + "'");
    }
    expect_conformance(scratch.write("s.toml", scene),
                       std::filesystem::path(path).replace_extension(".jsonl"), GetParam());
  }
  EXPECT_GE(programs, 6);
}

TEST(Command, EndsWithASummary) {
  const json summary = json::parse(
      run_command({"run", fountain, "--steps", "010", "--threads", "64", "--backend", "compiled"}).out);
  EXPECT_EQ(summary["steps"], 10);
  EXPECT_EQ(summary["live"], 4);
  EXPECT_EQ(summary["updates"], 10 + 1 + 2 + 8 * 3);
  EXPECT_GT(summary["compile_seconds"], 0);
  EXPECT_EQ(summary["hash"].get<std::string>().size(), 16U);
}

TEST(Command, SeedOptionReplacesTheScenes) {
  const Scratch scratch;
  const auto hash = [&](const std::string& seed_line, std::vector<std::string> options) {
    const std::string scene =
        scratch.write("s.toml", seed_line + "\n[[sprite]]\ncount = 9\nspread = { xpos = 99 }");
    options.insert(options.begin(), {"run", scene, "--steps", "0"});
    return json::parse(run_command(options).out)["hash"];
  };
  EXPECT_EQ(hash("seed = 7", {}), hash("seed = 1", {"--seed", "7"}));
  EXPECT_NE(hash("seed = 7", {}), hash("seed = 7", {"--seed", "0"}));
}

TEST(Command, PrintsNamesAsTextAndFloatsExactly) {
  const Scratch scratch;
  const std::string scene = scratch.write("s.toml", R"([[sprite]]
name = "a \"b\" {}\\"
xpos = 0.1
ypos = 16777216)");
  EXPECT_THAT(run_command({"run", scene, "--steps", "0", "--dump", "last"}).out,
              StartsWith(R"({"step":0,"lists":{},"sprites":{"a \"b\" {}\\":[0.1,16777216,0,0,0,0]}})"));
}

TEST(Command, CarriesOutCommandsOnALoadedWorldWithNoSteps) {
  const Scratch scratch;
  run_command({"run", fountain, "--steps", "2", "--save", scratch.path("w")});
  EXPECT_THAT(run_command({"run", fountain, "--steps", "0", "--load", scratch.path("w"), "--commands", "-"},
                          R"x({"command": "motion.eval", "source": "(+ 40 2)"})x")
                  .out,
              HasSubstr(R"("value":42)"));
}

Outcome save_to(const std::string& path, const std::string& setup = "") {
  return run_command({"run", fountain, "--steps", "1", "--backend", "interp", "--save", path}, "", setup);
}

int mode_of(const std::filesystem::path& path) {
  return static_cast<int>(std::filesystem::status(path).permissions());
}

TEST(WrittenFiles, GoThroughLinksThatStay) {
  const Scratch scratch;
  std::filesystem::create_directory(scratch.path("far"));
  std::filesystem::create_symlink("far/second", scratch.path("first"));
  std::filesystem::create_symlink("world", scratch.path("far/second"));
  save_to(scratch.path("plain"));
  // The links lead first to nothing, then to a file.
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(save_to(scratch.path("first")).status, 0);
    EXPECT_TRUE(std::filesystem::is_symlink(scratch.path("first")));
    EXPECT_TRUE(std::filesystem::is_symlink(scratch.path("far/second")));
    EXPECT_EQ(read_file(scratch.path("far/world")), read_file(scratch.path("plain")));
    scratch.write("far/world", "old");
  }
  std::filesystem::create_symlink("loop", scratch.path("loop"));
  EXPECT_THAT(save_to(scratch.path("loop")).err, HasSubstr("loop: Too many levels of symbolic links"));
}

TEST(WrittenFiles, KeepTheirModeAndAreNeverLessPrivate) {
  const Scratch scratch;
  const std::string path = scratch.path("world");
  save_to(path, "umask 027");
  EXPECT_EQ(mode_of(path), 0640);
  for (const int mode : {0664, 0400, 0600}) {
    chmod(path.c_str(), mode);
    EXPECT_EQ(save_to(path, "umask 022").status, 0);
    EXPECT_EQ(mode_of(path), mode);
  }
  EXPECT_EQ(mode_of(PendingFile(path).temporary()), 0600);
}

TEST(WrittenFiles, AreNeverAnInputUnderAnyName) {
  const Scratch scratch;
  const std::string scene = scratch.write("s.toml", "[[sprite]]\nfile = 'p.mcp'"),
                    program = scratch.write("p.mcp", "add xpos, 1"),
                    commands = scratch.write("c.jsonl", "\n");
  std::filesystem::create_symlink("s.toml", scratch.path("link"));
  const auto expect_refusal = [](const std::vector<std::string>& line, const std::string& setup = "") {
    const std::string before = read_file(line.back());
    const Outcome outcome = run_command(line, "", setup);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("cannot write " + line.back() + ": that would replace the input"));
    EXPECT_EQ(read_file(line.back()), before);
  };
  for (const std::string& output : {scene, program, scratch.path("link"), scratch.path("./s.toml")}) {
    expect_refusal({"run", scene, "--steps", "1", "--save", output});
    expect_refusal({"compile", scene, "-o", output});
  }
  expect_refusal({"run", scene, "--steps", "1", "--commands", commands, "--save", commands});
  expect_refusal({"run", scene, "--steps", "1", "--commands", "-", "--save", commands},
                 "exec <'" + commands + "'");

  const std::string world = scratch.path("world");
  run_command({"run", scene, "--steps", "2", "--save", world});
  run_command({"run", scene, "--steps", "3", "--load", world, "--save", world});
  EXPECT_EQ(json::parse(run_command({"run", scene, "--steps", "0", "--load", world}).out)["steps"], 5);
}

TEST(WrittenFiles, RemoveWhatAKilledWriterLeftAndNothingElse) {
  const Scratch scratch;
  const auto files = [&] { return std::distance(std::filesystem::directory_iterator(scratch.path("")), {}); };
  const std::string of_a_user = scratch.write("mine.part", ""),
                    of_another_machine = scratch.write(".sparkjit-1f-0123abcd.part", "");
  const PendingFile live(scratch.path("live"));
  live.write("whole");
  // The limit kills the command with SIGXFSZ in the middle of its write.
  EXPECT_LT(run_command({"compile", fountain, "-o", scratch.path("code")}, "", "ulimit -c 0 -f 1").status, 0);
  EXPECT_EQ(files(), 4);

  check_writable(scratch.path("another"));
  EXPECT_EQ(files(), 3);
  EXPECT_TRUE(std::filesystem::exists(of_a_user) && std::filesystem::exists(of_another_machine));
  live.commit();
  EXPECT_EQ(read_file(scratch.path("live")), "whole");
}

TEST(Command, WrongUsageIsStatus2) {
  const std::vector<std::vector<std::string>> lines{{},
                                                    {"jump"},
                                                    {"run", fountain},
                                                    {"run", fountain, "--steps", "-1"},
                                                    {"run", fountain, "--steps", "1", "--threads", "0"},
                                                    {"run", fountain, "--steps", "1", "--isa", "mmx"},
                                                    {"compile", fountain, "--emit", "c"}};
  for (const auto& line : lines) {
    const Outcome outcome = run_command(line);
    EXPECT_EQ(outcome.status, 2) << testing::PrintToString(line);
    EXPECT_NE(outcome.err, "");
  }
}

TEST(Command, BadInputIsStatus1) {
  const Scratch scratch;
  const Outcome checked = run_command({"check", scratch.write("a.mcp", "clone any\nad xpos 1"), fountain,
                                       scratch.path("missing.toml"), scratch.path("")});
  EXPECT_EQ(checked.status, 1);
  EXPECT_THAT(checked.err, HasSubstr("a.mcp:2:1: unknown instruction 'ad'; did you mean 'add'?"));
  EXPECT_THAT(checked.err, HasSubstr("missing.toml: cannot read this file: No such file"));
  EXPECT_THAT(checked.err, HasSubstr("Is a directory"));
  EXPECT_EQ(run_command({"check", fountain}).status, 0);

  const bool has_neon = every_mode().back().isa == Isa::neon;
  const Outcome lacking = run_command({"run", fountain, "--steps", "1", "--isa", has_neon ? "avx2" : "neon"});
  EXPECT_EQ(lacking.status, 1);
  EXPECT_THAT(lacking.err, HasSubstr("this processor does not have"));
}

TEST(Command, FinishesItsStepsAfterARunTimeError) {
  const Scratch scratch;
  const Outcome outcome = run_command(
      {"run", scratch.write("s.toml", "max_sprites = 3\n" + read_file(fountain)), "--steps", "7"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(json::parse(outcome.out)["steps"], 7);
  EXPECT_THAT(outcome.err, ContainsRegex("s.toml:5:26: .*max_sprites, which is 3 \\(4 times\\)"));
}

TEST(Command, ShowsVectorCodeForEveryInstructionSet) {
  const auto listing = [](const std::string& emit, const std::string& isa) {
    return run_command({"compile", fountain, "--emit", emit, "--isa", isa}).out;
  };
  EXPECT_THAT(listing("ir", "native"), HasSubstr("store_array"));
  EXPECT_THAT(listing("llvm", "avx512"), HasSubstr("add <16 x i32>"));
  EXPECT_THAT(listing("asm", "avx512"), ContainsRegex("vpaddd[^\n]*zmm"));
  EXPECT_THAT(listing("asm", "avx2"), ContainsRegex("vpaddd[^\n]*ymm"));
  EXPECT_THAT(listing("asm", "sse2"), ContainsRegex("\tpaddd[^\n]*xmm"));
  EXPECT_THAT(listing("asm", "neon"), ContainsRegex("add\tv[0-9]+\\.4s"));
}

TEST(Command, InfoNamesWhatIsInUse) {
  EXPECT_THAT(run_command({"info"}).out,
              testing::AllOf(HasSubstr("LLVM: 19."),
                             HasSubstr("set: " + std::string(to_string(every_mode().back().isa)))));
}

}  // namespace
}  // namespace sparkjit::test
