#include "support.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "sparkjit/inspect.hpp"

namespace sparkjit {

void PrintTo(const SpriteState& sprite, std::ostream* out) {
  *out << fmt::format("[{}, {}, {}, {}, {}, {}{}]", sprite.xpos, sprite.ypos, sprite.xvel, sprite.yvel,
                      sprite.frame, sprite.tick, sprite.holds_floats ? ", floats" : "");
}

void PrintTo(const WorldOptions& options, std::ostream* out) {
  if (options.backend == BackendKind::evaluator) *out << "evaluator_";
  *out << (options.backend == BackendKind::interpreter ? "interpreter" : to_string(options.isa));
}

void PrintTo(const Value& value, std::ostream* out) {
  *out << testing::PrintToString(static_cast<const Value::variant&>(value));
}

}  // namespace sparkjit

namespace sparkjit::test {

std::vector<WorldOptions> every_mode() {
  std::vector<WorldOptions> modes{{.backend = BackendKind::interpreter}};
  for (const BackendKind backend : {BackendKind::compiled, BackendKind::evaluator}) {
    for (const Isa isa : system_info().instruction_sets) modes.push_back({.backend = backend, .isa = isa});
  }
  return modes;
}

std::vector<WorldOptions> each_backend() {
  return {{.backend = BackendKind::interpreter},
          {.backend = BackendKind::compiled},
          {.backend = BackendKind::evaluator}};
}

std::string mode_name(const testing::TestParamInfo<WorldOptions>& mode) {
  return testing::PrintToString(mode.param);
}

World OnEachBackend::run(const std::string& scene, int steps) {
  World world(Scene::parse(scene), GetParam());
  step(world, steps);
  return world;
}

void step(World& world, int steps) {
  for (int n = 0; n < steps; ++n) world.step();
}

SpriteState named(const World& world, const std::string& name) {
  for (const NamedSprite& sprite : world.named_sprites()) {
    if (sprite.name == name) return sprite.state;
  }
  ADD_FAILURE() << name << " is dead";
  return {};
}

bool is_alive(const World& world, const std::string& name) {
  return std::ranges::count(world.named_sprites(), name, &NamedSprite::name) > 0;
}

std::string load_errors(const std::string& scene) {
  return refusal([&] { Scene::parse(scene); });
}

std::vector<std::string> event_names(const World& world) {
  std::vector<std::string> names;
  for (const Event& event : world.events()) names.push_back(event.name);
  return names;
}

std::string refusal(const std::function<void()>& call) {
  try {
    call();
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

std::string run_errors(const World& world) { return Error(world.errors()).what(); }

std::vector<SpriteState> drawn_sprites(const World& world, const std::string& list) {
  std::vector<SpriteState> states;
  world.visit_drawn(world.list(list), [&](const BlockView& block) {
    for (std::uint32_t lane = 0; lane < block.lanes; ++lane) {
      if (block.is_live(lane)) states.push_back(SpriteState::from(block, lane));
    }
  });
  return states;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int n = 0; n < times; ++n) all += text;
  return all;
}

double resident_bytes() {
  double size = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE));
}

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "sparkjit test XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& text) const {
  std::ofstream(path(name), std::ios::binary) << text;
  return path(name);
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

Outcome run_command(std::vector<std::string> arguments, const std::string& input, const std::string& setup) {
  arguments.insert(arguments.begin(), SPARKJIT_COMMAND);
  if (!setup.empty()) arguments.insert(arguments.begin(), {"bash", "-c", setup + "; exec \"$0\" \"$@\""});
  return run_program(arguments, input);
}

Outcome run_program(const std::vector<std::string>& words, const std::string& input) {
  const Scratch scratch;
  const std::string in = scratch.write("in", input), out = scratch.path("out"), err = scratch.path("err");
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, in.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t n = 0; n < words.size(); ++n) argv[n] = const_cast<char*>(words[n].c_str());
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &files, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category());
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(out), read_file(err)};
}

}  // namespace sparkjit::test
