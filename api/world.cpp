#include "sparkjit/world.hpp"

#include <fmt/format.h>

#include <fstream>

#include "backends.hpp"
#include "commands.hpp"
#include "float_mode.hpp"
#include "saved_world.hpp"
#include "sparkjit/pending_file.hpp"
#include "state_hash.hpp"
#include "world_access.hpp"

// Running and saving. The other world_*.cpp files have the rest of `World`.
namespace sparkjit {
namespace {

std::unique_ptr<Engine> make_engine(const Scene& scene, const WorldOptions& options) {
  return std::make_unique<Engine>(scene.data(), backend_maker(options), options);
}

}  // namespace

World::World(Scene scene, const WorldOptions& options)
    : scene_(std::move(scene)), engine_(make_engine(scene_, options)) {
  const FloatMode mode;
  engine_->start(options.seed.value_or(scene_.data().seed));
}

World::World(Scene scene, std::unique_ptr<Engine> engine)
    : scene_(std::move(scene)), engine_(std::move(engine)) {}
World::World(World&& other) noexcept = default;

World& World::operator=(World&& other) noexcept {
  if (this == &other) return *this;
  if (engine_) engine_->close();
  engine_ = std::move(other.engine_);
  scene_ = std::move(other.scene_);
  return *this;
}

World::~World() {
  if (engine_) engine_->close();
}

void World::step() { changing(*engine_).step(); }
void World::run_list(std::size_t list) { changing(*engine_).run_pass(0, scene_list(*engine_, list)); }
void World::run_single(SpriteId sprite) { engine_->run_pass(handle_of(*engine_, sprite), 0); }
std::vector<Diagnostic> World::errors() const { return engine_->context().faults.diagnostics(); }

const Stage& World::stage() const { return engine_->simulations().stage(); }

const Scene& World::scene() const { return scene_; }

Statistics World::statistics() const {
  const WorldContext& context = engine_->context();
  const Simulations& simulations = engine_->simulations();
  if (!context.access.is_busy()) engine_->instances().settle();
  Statistics totals{.steps = engine_->steps,
                    .live = simulations.live(),
                    .updates = context.updates,
                    .dropped_events = context.events.dropped(),
                    .instances = engine_->instances().live()};
  std::set<const Effect*> counted;
  for (std::uint32_t place = 0; place < simulations.places().size(); ++place) {
    const Effect& effect = simulations.effect(place);
    const CompileCosts costs =
        place == 0 || counted.insert(&effect).second ? effect.kernels->costs() : CompileCosts{};
    totals.kernels += costs.kernels;
    totals.compile_seconds += costs.seconds;
  }
  simulations.for_each(
      [&](Simulation& simulation) { totals.threaded_waves += simulation.state().backend->threaded_waves(); });
  return totals;
}

std::vector<NamedSprite> World::named_sprites() const {
  std::vector<NamedSprite> sprites;
  const SimulationState& state = scene_of(readable(*engine_));
  const Symbols& symbols = state.catalog.symbols;
  for (const NameId name : symbols.sprites()) {
    const Handle handle = state.ids.living(name);
    if (handle == 0) continue;
    const auto read = [&](PropertyId id) { return state.read(handle, id); };
    sprites.push_back(
        {symbols.spelling(name),
         {read(property::xpos), read(property::ypos), read(property::xvel), read(property::yvel),
          static_cast<std::int32_t>(read(property::frame)), static_cast<std::int32_t>(read(property::tick)),
          state.backend->scalar_type(handle) == ScalarType::floats}});
  }
  return sprites;
}

std::uint64_t World::hash() const { return hash_state(settled(*engine_), false); }
std::uint64_t World::hash_with_keys() const { return hash_state(settled(*engine_), true); }

std::string World::command(std::string_view json) {
  const FloatMode mode;
  return run_command(changing(*engine_), json);
}

std::string World::save() const { return save_world(settled(*engine_)); }

void World::save(const std::filesystem::path& path) const {
  for (std::uint32_t place = 0; place < engine_->simulations().places().size(); ++place)
    check_not_input(path, engine_->simulations().effect(place).files.in_order());
  const PendingFile file(path);
  file.write(save(), true);
  file.commit();
}

World World::restore(Scene scene, std::string_view saved, const WorldOptions& options) {
  const FloatMode mode;
  std::unique_ptr<Engine> engine = make_engine(scene, options);
  restore_world(*engine, saved);
  return {std::move(scene), std::move(engine)};
}

World World::load(Scene scene, const std::filesystem::path& path, const WorldOptions& options) {
  const auto refusal = [&](std::string message) {
    return Error({Diagnostic{.file = path.string(), .message = std::move(message)}});
  };
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw refusal("cannot read this file: " + error.message());
  const auto bytes = std::make_unique_for_overwrite<char[]>(size);
  if (!std::ifstream(path, std::ios::binary).read(bytes.get(), static_cast<std::streamsize>(size))) {
    throw refusal("cannot read this file: " + std::generic_category().message(errno));
  }
  try {
    return restore(std::move(scene), {bytes.get(), size}, options);
  } catch (const Error& cause) {
    const Diagnostic& first = cause.diagnostics()[0];
    throw refusal(first.file.empty() ? first.message : "it needs " + first.to_string());
  }
}

}  // namespace sparkjit
