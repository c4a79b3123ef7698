#include "sparkjit/world.hpp"

#include <fmt/format.h>

#include "column_backend.hpp"
#include "float_mode.hpp"
#include "interpreter.hpp"
#include "isa.hpp"
#include "jit.hpp"
#include "state_hash.hpp"

namespace sparkjit {

struct World::State {
  State(Scene loaded, WorldOptions options) : scene(std::move(loaded)), data(scene.data()) {
    const FloatMode mode;
    options.isa = resolve_for_running(options.isa);
    if (options.backend == BackendKind::jit) {
      compiler = jit::make_compiler(options.isa);
      backend = make_column_backend(data, options, *compiler);
    } else {
      backend = make_interpreter(data, options.trails);
    }
    populate(data, options.seed.value_or(data.seed), *backend);
  }

  void step() {
    const FloatMode mode;
    backend->begin_step();
    for (const Call& call : data.each_step) {
      if (call.period > 1 ? std::ranges::binary_search(call.on, steps % call.period) : !call.on.empty())
        run_pass(call);
    }
    ++steps;
  }

  void run_pass(const Call& call) {
    ++passes;
    const Word pass_salt =
        random::mix(static_cast<Word>(passes) ^ random::mix(static_cast<Word>(passes >> 32)));
    const auto salt = [&](Word wave) { return pass_salt + random::mix(wave); };
    WaveResult wave = call.single != 0 ? backend->run_single(call.single, salt(0))
                                       : backend->run_members(call.list, salt(0));
    for (std::uint32_t waves = 1;; ++waves) {
      updates += wave.updates;
      if (wave.births_refused) {
        report(call.place, [&] {
          return fmt::format("a wave made no births, because they would pass max_sprites, which is {}",
                             data.max_sprites);
        });
      }
      if (!wave.has_joiners) break;
      if (waves == limits::waves) {
        report(call.place, [] {
          return fmt::format("a pass was cut off at the limit of {} waves: clones keep joining this list",
                             limits::waves);
        });
        break;
      }
      wave = backend->run_joiners(call.list, salt(waves));
    }
  }

  void report(const Place& place, auto make_message) { ++faults[{place, make_message()}]; }

  BlockView view_of(const SpriteRun& run) const {
    const auto optional = [&](std::optional<PropertyId> id, float otherwise) {
      return id ? run.properties[*id] : ColumnView{.base = bits_of(otherwise), .is_float = true};
    };
    const std::span<const ColumnView> all = run.properties;
    return {run.lanes,
            run.live_count,
            run.live,
            run.version,
            all[property::xpos],
            all[property::ypos],
            all[property::xvel],
            all[property::yvel],
            all[property::frame],
            all[property::tick],
            run.look,
            optional(angle, 0),
            optional(scale, 1),
            red ? all.subspan(*red, property::tint_names.size()) : all.first(0),
            run.past};
  }

  Scene scene;
  const SceneData& data;
  std::optional<PropertyId> angle = data.symbols.find_property("angle");
  std::optional<PropertyId> scale = data.symbols.find_property("scale");
  std::optional<PropertyId> red = data.symbols.find_property("red");
  std::unique_ptr<KernelCompiler> compiler;
  std::unique_ptr<Backend> backend;
  std::uint64_t steps = 0, passes = 0, updates = 0;
  std::map<std::pair<Place, std::string>, std::uint64_t> faults;
};

SpriteState SpriteState::from(const BlockView& block, std::size_t lane) {
  return {block.xpos[lane],
          block.ypos[lane],
          block.xvel[lane],
          block.yvel[lane],
          static_cast<std::int32_t>(block.frame.bits(lane)),
          static_cast<std::int32_t>(block.tick.bits(lane)),
          block.xpos.is_float};
}

World::World(Scene scene, const WorldOptions& options)
    : state_(std::make_unique<State>(std::move(scene), options)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

void World::step() { state_->step(); }

const Scene& World::scene() const { return state_->scene; }

Statistics World::statistics() const {
  const CompileCosts costs = state_->backend->compile_costs();
  return {state_->steps, state_->backend->live(), state_->updates, costs.kernels, costs.seconds};
}

void World::visit(std::size_t list, const std::function<void(const BlockView&)>& visitor) const {
  const std::size_t lists = state_->data.stage.lists.size();
  if (list >= lists) throw Error(fmt::format("there is no list {}: the scene has {}", list, lists));
  state_->backend->visit_list(list, [&](const SpriteRun& run) { visitor(state_->view_of(run)); });
}

std::vector<SpriteState> World::sprites(std::size_t list) const {
  std::vector<SpriteState> states;
  visit(list, [&](const BlockView& block) {
    for (std::uint32_t lane = 0; lane < block.lanes; ++lane) {
      if (block.is_live(lane)) states.push_back(SpriteState::from(block, lane));
    }
  });
  return states;
}

std::vector<NamedSprite> World::named_sprites() const {
  std::vector<NamedSprite> sprites;
  const Symbols& symbols = state_->data.symbols;
  for (const NameId name : symbols.sprites()) {
    state_->backend->visit_named(name, [&](const SpriteRun& run, std::size_t lane) {
      sprites.push_back({symbols.spelling(name), SpriteState::from(state_->view_of(run), lane)});
    });
  }
  return sprites;
}

std::uint64_t World::hash() const { return hash_state(*state_->backend); }

void World::set_parameter(std::string_view /*name*/, const Payload& /*value*/) {}

std::vector<Diagnostic> World::errors() const {
  std::vector<Diagnostic> diagnostics;
  for (const auto& [fault, count] : state_->faults) {
    diagnostics.push_back(fault.first.diagnose(fault.second));
    diagnostics.back().count = count;
  }
  sort_by_place(diagnostics);
  return diagnostics;
}

}  // namespace sparkjit
