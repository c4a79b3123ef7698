#include <fmt/format.h>

#include <cmath>
#include <regex>
#include <sstream>

#include "support.hpp"

// Runs the tables in words/, whose README has their notation.
namespace sparkjit::test {
namespace {

struct Case {
  std::string place, scene, program, expected;
};

std::vector<Case> read_cases(const std::string& table) {
  constexpr auto pattern = R"toml(rate = 10
{}
[[motion]]
source = "(defn say (x) (emit say x))"
[[list]]
name = "all"
[[list]]
name = "kids"
[[sprite]]
name = "me"
lists = ["all"]
file = "case.motion"
{})toml";
  std::vector<Case> cases;
  std::istringstream lines(read_file(SPARKJIT_SOURCE_DIR "/tests/words/" + table + ".txt"));
  std::string top, bottom, program;
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (line.empty() || line.starts_with("# ")) continue;
    if (line.starts_with("## ")) {
      top = bottom = "";
    } else if (line[0] == '^' || line[0] == '|') {
      (line[0] == '^' ? top : bottom) += line.substr(2) + "\n";
    } else if (const std::size_t arrow = line.find(" => "); arrow == std::string::npos) {
      program += line + "\n";
    } else {
      cases.push_back({fmt::format("{}.txt:{}", table, number), fmt::format(pattern, top, bottom),
                       std::exchange(program, "") + line.substr(0, arrow), line.substr(arrow + 4)});
    }
  }
  return cases;
}

std::string show(float number) { return fmt::format("{:g}", std::round(number * 1e3) / 1e3 + 0.0); }

std::string show(const Value& value) {
  if (std::holds_alternative<bool>(value)) return value.boolean() ? "true" : "false";
  if (std::holds_alternative<float>(value)) return show(value.number());
  if (std::holds_alternative<std::string>(value)) return value.name();
  if (!std::holds_alternative<Vector>(value)) return "nothing";
  const auto [x, y, z] = value.vector();
  return z == 0 ? fmt::format("[{} {}]", show(x), show(y))
                : fmt::format("[{} {} {}]", show(x), show(y), show(z));
}

std::string show(const Event& event) {
  if (event.name == "say") return show(event.payload);
  const bool is_bare = event.payload == Value() || event.name == "motion:error";
  return is_bare ? event.name : event.name + "=" + show(event.payload);
}

std::string show(const Diagnostic& fault) {
  const std::string place = fmt::format("{}:{} ", fault.line, fault.column);
  return "! " + (fault.file.ends_with("case.motion") ? place : "") + fault.message;
}

/// If `is_interrupted`, the world is saved and loaded after each step.
std::string trace(const Case& trial, const WorldOptions& options, bool is_interrupted = false) {
  const Scratch scratch;
  scratch.write("case.motion", trial.program);
  std::vector<std::string> parts;
  try {
    World world(Scene::parse(trial.scene, scratch.path("scene.toml")), options);
    for (int step = 1; step <= 12; ++step) {
      world.step();
      std::string said;
      for (const Event& event : world.events()) said += " " + show(event);
      if (!said.empty()) parts.push_back(fmt::format("{}:{}", step, said));
      if (is_interrupted) world = World::restore(world.scene(), world.save(), options);
    }
    for (const Diagnostic& fault : world.errors()) parts.push_back(show(fault));
  } catch (const Error& error) {
    for (const Diagnostic& fault : error.diagnostics()) parts.push_back("load" + show(fault));
  }
  return parts.empty() ? "silence" : fmt::format("{}", fmt::join(parts, "; "));
}

void expect_trace(const Case& trial, const std::string& actual) {
  std::string pattern = std::regex_replace(trial.expected, std::regex(R"([\\^$.|?*+(){}[\]])"), R"(\$&)");
  pattern = std::regex_replace(pattern, std::regex(R"((\\\.){3})"), "[^!]*");
  if (std::regex_match(actual, std::regex(pattern))) return;
  ADD_FAILURE() << trial.place << ": " << trial.program << "\n  wanted " << trial.expected << "\n     got "
                << actual;
}

class Words : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, Words,
                         testing::Values("values", "time", "events", "sprites", "bodies", "surroundings",
                                         "faults"),
                         [](const auto& table) { return table.param; });

TEST_P(Words, GiveTheirValuesOnEachBackend) {
  const std::vector<Case> cases = read_cases(GetParam());
  ASSERT_GT(cases.size(), 10U);
  for (const WorldOptions& backend : each_backend()) {
    SCOPED_TRACE(testing::PrintToString(backend));
    for (const Case& trial : cases) expect_trace(trial, trace(trial, backend));
  }
}

TEST_P(Words, GiveThemFromJsonAndAcrossSaves) {
  for (Case trial : read_cases(GetParam())) {
    // Places differ in JSON, and the record of errors is not saved.
    if (trial.expected.find('!') != std::string::npos) continue;
    trial.program = motion_to_json(trial.program);
    expect_trace(trial, trace(trial, {.backend = BackendKind::interpreter}, true));
  }
}

}  // namespace
}  // namespace sparkjit::test
