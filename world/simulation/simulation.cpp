#include "simulation.hpp"

#include "instance_sprites.hpp"
#include "list_watch.hpp"
#include "outer_scene.hpp"

namespace sparkjit {

Simulation::Simulation(const Effect& effect, std::uint32_t place, Simulation* parent, WorldContext& world)
    : state_(effect, place, parent != nullptr ? &parent->state_ : nullptr, world, *this),
      is_run_by_steps_(effect.catalog.symbols.lists().size()) {
  for (const Call& call : effect.each_step) {
    if (call.single == 0 && !call.on.empty()) is_run_by_steps_[call.list] = true;
  }
  if (parent != nullptr) watch_outer_lists(state_);
}

Instance& Simulation::add_instance() {
  Instance& instance = state_.instances.add();
  state_.globals.reset(instance.slot);
  state_.globals.clock(instance.slot, clock_field::first_to_hear) = 1;
  if (state_.has_instances()) show_frame(state_.globals, instance.slot, clock_field::first_of_move, {});
  return instance;
}

void Simulation::start(Instance& instance, std::uint64_t seed) {
  const Effect& effect = state_.effect;
  const Word slot = instance.slot;
  instance.keys = KeySource::from_seed(seed);
  instance.flows.replace(effect.flows);
  state_.flows.show(instance);
  for (const auto& [name, value] : effect.parameters)
    state_.globals.write(slot, name, name_field::parameter, to_any(value, state_.catalog.symbols));
  if (!state_.has_instances()) {
    populator_.populate(*state_.backend, instance.keys, 1);
    growth_.watch_again();
    for (const Module& module : effect.modules) scripts_.launch(module);
    return;
  }
  const std::array<Setting, 2> own{
      {{property::instance, slot}, {state_.catalog.schema.flow_set(), state_.flows.set_of(slot)}}};
  populator_.populate(*state_.backend, instance.keys, 1 + slot * state_.ids.handles_in_a_slot(), own);
  growth_.watch(slot);
  std::size_t index = 0;
  for (const Module& module : effect.modules) {
    for (const motion::Launch& launch : module.launches) {
      Detached& script =
          index < instance.scripts.size() ? instance.scripts[index] : instance.scripts.emplace_back();
      ++index;
      script.program = launch.program;
      script.key = instance.keys.next();
      script.state.clear();
    }
  }
}

void Simulation::set_clock(Word slot, std::uint64_t steps_before) {
  const double time = static_cast<double>(steps_before) / state_.effect.stage.rate,
               cycles = time / clock_field::cycle_seconds;
  const auto cycle = static_cast<float>(cycles - static_cast<double>(static_cast<std::int64_t>(cycles)));
  const auto step = static_cast<Word>(steps_before + 1);
  state_.globals.start_clock(slot, {bits_of(static_cast<float>(time)), bits_of(cycle), step, step + 1});
}

inline void Simulation::begin_step(Instance& instance) {
  set_clock(instance.slot, instance.steps);
  if (!state_.effect.events.empty()) post_scheduled_events(instance);
  instance.writes.publish(state_.globals, instance.slot, state_.catalog.symbols);
  instance.events.begin_step(instance.steps + 1);
  if (instance.steps == 0) set_opening(instance, true);
}

void Simulation::post_scheduled_events(Instance& instance) {
  for (auto [event, end] = state_.effect.events.equal_range(instance.steps + 1); event != end; ++event) {
    if (const auto fault = state_.post(
            instance, {event->second.first, to_any(event->second.second, state_.catalog.symbols)}, true))
      state_.world.faults.add({}, *fault);
  }
}

/// What an effect starts with cannot listen until it has been run. So it hears from step 1, a run late.
void Simulation::set_opening(Instance& instance, bool is_opening) {
  state_.globals.clock(instance.slot, clock_field::first_to_hear) =
      is_opening ? 1 : state_.globals.clock(instance.slot, clock_field::step) + 1;
  if (is_opening) instance.events.forget_passes();
}

void Simulation::step(std::span<const Word> slots, bool prewarming) {
  InstanceTable& instances = state_.instances;
  state_.is_prewarming = prewarming;
  const bool listens = !state_.catalog.needs.heard_events.empty();
  state_.shown_events.clear();
  for (const Word slot : slots) begin_step(instances[slot]);
  if (!prewarming) state_.backend->begin_step();
  if (state_.has_instances()) {
    if (!prewarming || state_.parent->has_instances()) apply_moves(state_, prewarming);
    if (!slots.empty()) show_outer_scenes(state_, slots);
    runner_.run_launches(slots);
  } else {
    sprites_.restore_trails();
    scripts_.run_all();
  }
  for (const Call& call : state_.effect.each_step) run_call(call, slots);
  state_.running_call = nullptr;

  if (host_words_.has_calls()) host_words_.end_step();
  for (const Word slot : slots) {
    Instance& instance = instances[slot];
    if (listens || instance.steps == 0) set_opening(instance, false);
    instance.writes.publish(state_.globals, slot, state_.catalog.symbols);
    if (!instance.flows.all().empty() &&
        instance.flows.advance(static_cast<float>(1 / state_.catalog.facts->rate)))
      state_.flows.show(instance);
    ++instance.steps;
  }
}

void Simulation::run_call(const Call& call, std::span<const Word> slots) {
  const bool listens = !state_.catalog.needs.heard_events.empty();
  state_.running_call = &call;
  if (call.single == 0 && call.period == 1 && !call.on.empty() && !listens && !slots.empty())
    return passes_.run_list(call.list, slots, call.place);
  running_.clear();
  for (const Word slot : slots) {
    Instance& instance = state_.instances[slot];
    if (!call.is_due(instance.steps)) continue;
    if (listens) set_opening(instance, instance.steps == call.on[0]);
    if (call.single == 0) {
      running_.push_back(slot);
    } else if (const Handle single = instance.is_stopped ? 0 : state_.ids.living(call.single, slot);
               single != 0) {
      running_.push_back(single);
    }
  }
  if (running_.empty()) return;
  call.single == 0 ? passes_.run_list(call.list, running_, call.place)
                   : passes_.run_singles(running_, call.place);
}

void Simulation::run_pass(Handle single, ListId list) {
  Instance& scene = state_.instances[0];
  host_words_.begin_pass({state_.ids.id_of_handle(single), list});
  // A host that runs lists itself first does so after the first step.
  if (scene.steps == 1 && !state_.catalog.needs.heard_events.empty()) set_opening(scene, true);
  single != 0 ? passes_.run_singles({&single, 1}, {}) : passes_.run_list(list, {&scene.slot, 1}, {});
  if (scene.steps == 1) set_opening(scene, false);
  end_hosts_pass();
}

ScriptState Simulation::run_once(ScriptData& script) {
  // It is never resumed, so what it holds stops as a dead sprite's does.
  host_words_.begin_pass({SpriteId{.generation = 1}, 0});
  const ScriptState state = scripts_.run(script);
  end_hosts_pass();
  return state;
}

void Simulation::end_hosts_pass() {
  host_words_.end_pass();
  state_.instances[0].writes.limit_memory(state_.catalog.symbols);
}

void Simulation::answer(CodeId code, std::uint32_t site, std::uint32_t bits, CallRow* rows) {
  const motion::Code* const tree = state_.catalog.programs.motion_code(code);
  if (tree == nullptr || tree->sites[site].channel == motion::Channel::collision)
    return answer_collisions(bits, rows, tree != nullptr && tree->reads_contact);
  host_words_.answer(*tree, tree->sites[site], bits, rows);
}

void Simulation::answer_collisions(std::uint32_t bits, CallRow* rows, bool needs_earliest) {
  const CallRow& targets = rows[collision_field::target];
  rows[collision_field::count + std::size_t{collision_answer::hit}].fill(0);
  const Word stride = state_.catalog.facts->name_stride;
  while (bits != 0) {
    const NameId scoped = targets[std::countr_zero(bits)];
    // Nearly always every lane has one target.
    Word differences = 0;
    for (const Word other : targets) differences |= other ^ scoped;
    std::uint32_t alike = differences == 0 ? bits : 0;
    for (std::uint32_t lane = 0; differences != 0 && lane < widest_vector; ++lane)
      alike |= targets[lane] == scoped ? 1U << lane : 0;
    // Each branch makes its own target, since copying one just written stalls the processor.
    if (stride == 0) {
      Obstacles::answer(state_.obstacles.find(scoped, 0), bits & alike, rows, needs_earliest);
    } else {
      const ResolvedName found = resolve_outer(state_, scoped / stride, scoped % stride);
      Obstacles::Target target = found.owner->obstacles.find(found.name, found.slot);
      if (found.frame != Frame()) target.frame = found.frame;
      Obstacles::answer(target, bits & alike, rows, needs_earliest);
    }
    bits &= ~alike;
  }
}

void Simulation::save(Snapshot& snapshot) {
  state_.shown_events.clear();
  snapshot.catalog = growth_.snapshot();
  state_.backend->save(snapshot.sprites);
  snapshot.ids = state_.ids.state();
  snapshot.instances = state_.instances;
  state_.globals.save(snapshot.globals);
  scripts_.save(snapshot.scripts);
  snapshot.moves = sprites_.moves();
  snapshot.passes = state_.passes;
}

void Simulation::restore(const Snapshot& snapshot) {
  state_.shown_events.clear();
  growth_.restore(snapshot.catalog);
  state_.backend->restore(*snapshot.sprites);
  state_.ids.restore(snapshot.ids);
  state_.instances = snapshot.instances;
  state_.globals.restore(snapshot.globals);
  scripts_.restore(snapshot.scripts);
  sprites_.restore(snapshot.moves);
  state_.passes = snapshot.passes;
  // Lists that the host has added since are gone.
  const Symbols& symbols = state_.catalog.symbols;
  const auto is_gone = [&](NameId name) {
    return name >= symbols.name_count() ||
           !(symbols.list_of(name) || symbols.map_of(name) || symbols.is_outer(name));
  };
  std::erase_if(state_.counted, is_gone);
  std::erase_if(state_.collided, is_gone);
  list_changes = {};
  growth_.watch_again();
  watch_lists(state_);
}

}  // namespace sparkjit
