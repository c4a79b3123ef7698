#include "workloads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#include "peers/peers.hpp"
#include "peers/rain.hpp"

namespace sparkjit::bench {
namespace {

constexpr double size_in_files = 1'000'000;
constexpr int crowd_emitters = 2000;

std::string read_scene(const std::string& workload) {
  const std::string path = fmt::format("{}/bench/workloads/{}.toml", SPARKJIT_SOURCE_DIR, workload);
  const std::ifstream file(path);
  if (!file) throw Error("cannot read " + path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

/// Scales the first `count` key or `:count` keyword.
ScaledScene scale(std::string text, int size) {
  const std::size_t key = std::min(text.find("\ncount = "), text.find(":count "));
  if (key == std::string::npos) throw Error("the workload has no count to scale");
  const std::size_t begin = text.find_first_of("0123456789", key);
  const std::size_t length = text.find_first_not_of("0123456789_", begin) - begin;
  std::string digits = text.substr(begin, length);
  std::erase(digits, '_');
  const int count = std::max(1, static_cast<int>(std::lround(std::stod(digits) * size / size_in_files)));
  return {text.replace(begin, length, std::to_string(count)), count};
}

constexpr auto crowd_lists = R"([[list]]
name = "generators"

[[list]]
name = "sparks"
)";

constexpr auto crowd_emitter = R"(
[[sprite]]
count = {generators}
lists = ["generators"]
program = """
ce-jitter 3
clone spark{index}
l-add sparks
jitter xvel, 4
jitter yvel, 3
"""

[[sprite]]
name = "spark{index}"
xpos = {xpos}
ypos = {ypos}
yvel = -14
color = "#{color:06x}"
{program})";

/// The fountain's generators, shared out among emitters that each have a prototype, place and colour.
ScaledScene crowd(const ScaledScene& fountain) {
  const std::string spark_program = fountain.text.substr(fountain.text.rfind("program = "));
  const int emitters = std::min(crowd_emitters, fountain.count);
  std::string text = crowd_lists;
  for (int i = 0; i < emitters; ++i) {
    text += fmt::format(crowd_emitter, fmt::arg("generators", (fountain.count + i) / emitters),
                        fmt::arg("index", i), fmt::arg("xpos", 8 + i % 50 * 16),
                        fmt::arg("ypos", 200 + i / 50 * 10), fmt::arg("color", i * 0x9e3779U & 0xffffffU),
                        fmt::arg("program", spark_program));
  }
  return {text, fountain.count};
}

std::string rain_map() {
  std::string text = fmt::format("[[map]]\nname = 'ground'\ntile = [{0}, {0}]\ntiles = '''\n", rain::tile);
  for (int row = 0; row < rain::rows; ++row) {
    for (int column = 0; column < rain::columns; ++column) text += rain::is_solid(column, row) ? '#' : '.';
    text += '\n';
  }
  return text + "'''\n";
}

std::string rain_boxes() {
  std::string text = "[[sprite]]\nlists = ['scenery']\nrows = [\n";
  for (const rain::Box& box : rain::boxes())
    text += fmt::format("{{ xpos = {}, ypos = {}, box = [{}, {}] }},\n", box.x, box.y, box.width, box.height);
  return text + "]\n";
}

}  // namespace

ScaledScene scaled_scene(const std::string& workload, int size) {
  if (workload == "crowd") return crowd(scaled_scene("fountain", size));
  return scale(read_scene(workload) + (workload == "rain-map"     ? rain_map()
                                       : workload == "rain-boxes" ? rain_boxes()
                                                                  : ""),
               size);
}

Scene load_workload(const std::string& workload, int size) {
  return Scene::parse(scaled_scene(workload, size).text, workload + ".toml");
}

EngineSimulation::EngineSimulation(Scene scene, BackendKind backend, unsigned threads)
    : world_(std::move(scene),
             {.backend = backend, .isa = peer_isa(), .threads = threads, .trails = Trails::none}) {}

std::vector<SpriteState> EngineSimulation::sprites() const {
  return world_.sprites(world_.scene().stage().lists.size() - 1);
}

void EngineSimulation::warm(int steps) {
  for (int i = 0; i < steps; ++i) world_.step();
  if (auto errors = world_.errors(); !errors.empty()) throw Error(std::move(errors));
}

}  // namespace sparkjit::bench
