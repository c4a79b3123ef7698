#include "readers.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <sstream>

#include "comparison.hpp"
#include "random_motion.hpp"
#include "random_scene.hpp"
#include "scene_reader.hpp"
#include "sparkjit/inspect.hpp"
#include "sparkjit/world.hpp"

namespace sparkjit::test {
namespace {

constexpr WorldOptions interpreted{.backend = BackendKind::interpreter};

/// It has every name that random programs use.
const Scene& playground() {
  static const Scene scene = Scene::parse(R"toml(
rate = 10
budget = 12
max_sprites = 60
params = { gain = 2 }
list = [{ name = "a" }, { name = "b", blur = "followers" }, { name = "c" }]
map = [{ name = "tiles", tile = [4, 3], tiles = "#..#\n.#.." }]
zone = [{ name = "pond", circle = [2, 0, 4] }]
flow = [{ name = "wind", kind = "noise", strength = 3 }]
motion = [{ name = "shared", source = "(defn twice (n) (* 2 n)) (defmotion pause (n) (wait n))" }]
[[sprite]]
name = "p"
lists = ["a"]
box = [2, 2]
vars = { reach = 2, friend = "q" }
points = { oar = [0, 2] }
actuators = { engine = { point = "oar", direction = "forward", force = 3 } }
[[sprite]]
name = "q"
lists = ["b"]
motion = "(let ((n 0)) (loop (set! n (+ n 1)) (spawn r :into c) (emit ping n) (wait 0.2s)))"
[[sprite]]
name = "r"
frames = 3
program = "jitter xpos, 2\nadd frame, 1"
)toml",
                                          "scene.toml", random_scene_bridge());
  return scene;
}

/// Whatever was accepted must run, and must come back whole from a save.
void exercise(World& world) {
  for (int step = 0; step < 3; ++step) world.step();
  try {
    if (World::restore(world.scene(), world.save(), interpreted).hash() != world.hash())
      throw std::logic_error("a world changed as it was saved and restored");
  } catch (const Error& error) {
    throw std::logic_error(std::string("a world's own save was refused: ") + error.what());
  }
}

/// Compiling is slow, so only some inputs also run on the JIT.
void exercise_both(const std::string& input, const std::function<World(const WorldOptions&)>& make_world) {
  World reference = make_world(interpreted);
  exercise(reference);
  if (XXH3_64bits(input.data(), input.size()) % 32 != 0) return;
  World compiled = make_world({.threads = 1});
  exercise(compiled);
  if (compiled.hash() != reference.hash()) throw std::logic_error("the back ends differ");
}

void exercise_call(const std::string& input, const std::function<void(World&)>& call) {
  exercise_both(input, [&](const WorldOptions& options) {
    World world(playground(), options);
    call(world);
    return world;
  });
}

void read_assembly(const std::string& input) {
  exercise_call(input,
                [&](World& world) { world.load_program(world.sprite("p"), input, Language::assembly); });
}

void read_motion(const std::string& input) {
  const std::string json = motion_to_json(input);
  exercise_call(input, [&](World& world) { world.load_program(world.sprite("p"), input, Language::motion); });
  if (motion_to_json(motion_to_text(json)) != json) throw std::logic_error("text and JSON are not one tree");
}

void read_scene_text(const std::string& input) {
  const Scene scene = Scene::parse(input, "nowhere/scene.toml", random_scene_bridge());
  list_kernels(scene, Listing::ir);
  // A scene may ask for much work, and get it.
  if (scene.data().max_sprites > 1000 || scene.data().catalog.facts->budget > 30) return;
  exercise_both(input, [&](const WorldOptions& options) { return World(scene, options); });
}

void read_saved_world(const std::string& input) {
  // Mutations would never get past the checksum.
  const std::uint64_t checksum = XXH3_64bits(input.data(), input.size());
  const std::string bytes = input + std::string(reinterpret_cast<const char*>(&checksum), sizeof checksum);
  exercise_both(input,
                [&](const WorldOptions& options) { return World::restore(playground(), bytes, options); });
}

void read_snapshot_text(const std::string& input) {
  exercise_call(input, [&](World& world) { world.adopt(input, input.size() % 2 == 0); });
}

void read_commands(const std::string& input) {
  exercise_call(input, [&](World& world) {
    std::istringstream lines(input);
    for (std::string line; std::getline(lines, line);) world.command(line);
  });
}

std::vector<std::string> assembly_examples() {
  return {"set xpos, -010 ; a comment\nadd ypos, xvel\njitter frame 3\ntrk xvel, q\navg yvel, r\nce-lt 1\n",
          "bcs b\nbnm tiles\nbst 2\nclone r\nl-add c\nl-remove a\nsound pop\nblt xpos, 3\nxchgp r\neoc\n",
          "ce-gt 4\nce-jitter 1\nbne tick xpos\nbmp tiles\nbnc c\ncopy p\nladd a\nloadp q\ndel\n"};
}

std::vector<std::string> motion_examples() {
  std::vector<std::string> texts{
      "(defmotion go (n :power 2) (ramp 0.1 (force oar forward power)) (fire engine)) (go 1 :power 3)",
      "(command engine 0.5) (flow-move wind (list (vec 0 0) (vec 9 9)) 2) (flow-ramp wind 3 50ms)"};
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    std::string& text = texts.emplace_back(random_motion(dice));
    std::ranges::replace(text, '$', 'r');
    std::ranges::replace(text, '@', 'c');
  }
  return texts;
}

std::vector<std::string> json_examples() {
  std::vector<std::string> texts = motion_examples();
  std::ranges::transform(texts, texts.begin(), motion_to_json);
  return texts;
}

std::vector<std::string> scene_examples() {
  std::vector<std::string> texts{R"toml(
max_sprites = 50
budget = 9
size = [80, 60]
background = "#01020304"
camera = { center = [1, 2], zoom = 2, rotation = 3, follow = "p" }
list = [{ name = "a", blend = "add", blur = { followers = [[-0.1, 0.5]], history = 3 } }]
event = [{ step = 2, name = "horn", payload = [1, 2] }]
[[sprite]]
name = "p"
shape = "glow"
ramp = { color = [[0, "#ffffff"], [9, "#ff200000"]], size = [[0, 1], [3, 2]] }
[[sprite]]
lists = ["a"]
rows = [{ xpos = 1, color = "#102030" }, { angle = 2 }]
motion = "(on horn (set! xvel (len event)))"
)toml"};
  for (std::uint32_t seed = 0; seed < 12; ++seed) texts.push_back(random_scene(seed, 3));
  return texts;
}

/// Calls `take(world, script)` with each example running as a script, in the middle of a wait.
std::vector<std::string> from_busy_worlds(const std::function<std::string(World&, Script&)>& take) {
  std::vector<std::string> texts;
  for (const std::string& source : motion_examples()) {
    World world(playground(), interpreted);
    Script script = world.run(source, {.target = "p", .parameters = {{"gain", Vector{1, 2, 3}}}});
    world.load_program(world.sprite("r"), source.starts_with("(let") ? source : "", Language::motion);
    world.step();
    world.deliver("ping", "word");
    if (script.state() == ScriptState::running && texts.size() < 12) texts.push_back(take(world, script));
  }
  return texts;
}

std::vector<std::string> saved_world_examples() {
  return from_busy_worlds([](World& world, Script&) {
    std::string bytes = world.save();
    bytes.resize(bytes.size() - sizeof(std::uint64_t));
    return bytes;
  });
}

std::vector<std::string> snapshot_examples() {
  return from_busy_worlds([](World&, Script& script) { return script.snapshot(); });
}

std::vector<std::string> command_examples() {
  return {
      R"x({"command": "motion.run", "source": "(loop (wait 1))", "target": "p", "params": {"n": [1, 2]}, "name": "s"}
{"command": "motion.pause", "name": "s"}
{"command": "motion.set", "id": 1, "param": "n", "value": {"float": "nan"}}
{"command": "motion.trigger", "name": "s", "trigger": "go"}
{"command": "motion.resume", "id": 1}
{"command": "motion.state"}
{"command": "motion.stop", "id": 1})x",
      R"x({"command": "motion.eval", "source": ["+", 1, ["param", {"s": "n"}]], "params": {"n": 2}}
{"command": "motion.deliver", "event": "ping", "payload": "word"}
{"command": "motion.set", "param": "gain", "value": true})x",
      R"x({"command": "edit.motion.set", "name": "m", "source": "(defn one () 1) (bind p (wait (one)))"}
{"command": "edit.motion.list"}
{"command": "edit.motion.remove", "name": "m"})x",
      R"({"command": "spawn", "prototype": "r", "list": "c", "count": 2, "values": {"xpos": [1, 2], "angle": 3}})"};
}

}  // namespace

const std::vector<Reader>& readers() {
  static const std::vector<Reader> all{{"assembly", read_assembly, assembly_examples},
                                       {"motion", read_motion, motion_examples},
                                       {"json", read_motion, json_examples},
                                       {"scene", read_scene_text, scene_examples},
                                       {"world", read_saved_world, saved_world_examples},
                                       {"snapshot", read_snapshot_text, snapshot_examples},
                                       {"command", read_commands, command_examples}};
  return all;
}

}  // namespace sparkjit::test
