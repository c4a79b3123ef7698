#include "engine.hpp"

#include "collection.hpp"
#include "commands.hpp"

namespace sparkjit {

Engine::Engine(const Effect& scene, BackendMaker backends, const WorldOptions& options)
    : context_{.options = options, .backends = std::move(backends), .max_sprites = scene.max_sprites},
      simulations_(scene, context_) {
  this->scene().add_instance().is_due = true;
}

void Engine::start(std::uint64_t seed) {
  SimulationState& state = scene().state();
  scene().start(state.instances[0], seed);
  for (std::uint32_t made = 0; made < state.effect.prewarm_steps; ++made) {
    step();
    context_.events.drop_from(0);
  }
  steps = 0;
}

void Engine::close() {
  context_.access.close();
  simulations_.for_each([](Simulation& simulation) { simulation.stop_pending_calls(); });
}

void Engine::step() {
  {
    const Access::Busy busy(context_.access);
    context_.events.begin_step();
    instances_.settle();
    scene().step(std::array{Word{0}}, false);
    if (simulations_.places().size() > 1) instances_.step();
    ++steps;
  }
  run_commands();
  scene().scripts().notify();
  if (simulations_.places().size() > 1)
    simulations_.for_each([&](Simulation& simulation) { collect_if_due(simulation); });
}

void Engine::run_pass(Handle single, ListId list) {
  {
    const Access::Busy busy(context_.access);
    context_.events.begin_pass();
    instances_.settle();
    scene().run_pass(single, list);
    instances_.start_requested();
  }
  run_commands();
}

std::optional<Value> Engine::evaluate(std::string_view source, const ScriptOptions& options) {
  const Scripts::Pointer script = scene().scripts().prepare(source, options, true);
  ScriptState state{};
  {
    const Access::Busy busy(context_.access);
    context_.events.begin_pass();
    instances_.settle();
    state = scene().run_once(*script);
    instances_.start_requested();
  }
  if (state == ScriptState::failed) throw Error({*script->error});
  return script->result;
}

void Engine::run_commands() {
  if (context_.commands.empty()) return;
  const Access::Counted running(running_commands_);
  // Commands that these send in turn wait for the next step, so there is an end to them.
  for (const SentCommand& command : std::exchange(context_.commands, {})) run_sent_command(*this, command);
}

void Engine::set_parameter(std::string_view name, const Value& value) {
  SimulationState& state = scene().state();
  state.globals.write(0, state.catalog.symbols.intern(name), name_field::parameter,
                      to_any(value, state.catalog.symbols));
}

void Engine::deliver(std::string_view name, const Value& payload) {
  SimulationState& state = scene().state();
  const NameId id = state.catalog.symbols.find(name);
  if (const auto fault = state.post(state.instances[0], {id, to_any(payload, state.catalog.symbols)}, true))
    throw Error(*fault);
}

void Engine::collect_now(Simulation& simulation) {
  instances_.settle();
  collect(simulation);
}

void Engine::checkpoint(CheckpointData& checkpoint) {
  instances_.settle();
  checkpoint.world.reset();
  checkpoint.simulations.resize(simulations_.places().size());
  for (std::uint32_t place = 0; place < checkpoint.simulations.size(); ++place) {
    std::optional<Simulation::Snapshot>& snapshot = checkpoint.simulations[place];
    Simulation* const simulation = simulations_.find(place);
    simulation != nullptr ? simulation->save(snapshot ? *snapshot : snapshot.emplace()) : snapshot.reset();
  }
  checkpoint.instance_names = instances_.names;
  checkpoint.faults = context_.faults;
  checkpoint.commands = context_.commands;
  checkpoint.steps = steps;
  checkpoint.next_event = context_.events.next_serial();
  checkpoint.world = identity_;
}

void Engine::rewind(const CheckpointData& checkpoint) {
  if (checkpoint.world.lock() != identity_) throw Error("this checkpoint is empty, or is not of this world");
  if (running_commands_ > 0) throw Error("a command that a program has sent cannot rewind the world");
  const Access::Busy busy(context_.access);
  ++context_.rewinds;
  const auto is_saved = [&](std::uint32_t place) {
    return place < checkpoint.simulations.size() && checkpoint.simulations[place];
  };
  for (std::uint32_t place = simulations_.places().size(); place-- > 0;) {
    if (!is_saved(place)) simulations_.forget(place);
  }
  for (std::uint32_t place = 0; place < checkpoint.simulations.size(); ++place) {
    if (is_saved(place)) simulations_[place].restore(*checkpoint.simulations[place]);
  }
  simulations_.find_added_lists();
  instances_.find_again();
  instances_.names = checkpoint.instance_names;
  context_.faults = checkpoint.faults;
  context_.commands = checkpoint.commands;
  context_.listeners_due.clear();
  context_.events.drop_from(checkpoint.next_event);
  steps = checkpoint.steps;
}

}  // namespace sparkjit
