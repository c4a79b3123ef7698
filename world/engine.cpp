#include "engine.hpp"

#include <fmt/format.h>

#include "commands.hpp"
#include "interpreter.hpp"

// Steps, passes and waves. engine_growth.cpp has what the host adds to a world, and engine_collect.cpp
// frees it again.
namespace sparkjit {

Engine::Engine(SceneData loaded, BackendMaker make_backend, const WorldOptions& options)
    : scene(std::move(loaded)),
      keeps_trails(longest_history(scene.stage, options.trails) > 0),
      make_backend_(std::move(make_backend)),
      obstacles_(scene, options.backend == BackendKind::jit),
      light_runner_(make_interpreter(scene, *this, Trails::none)),
      compiles_every_script_(options.testing.compiles_every_script),
      is_run_by_steps_(scene.stage.lists.size()) {
  for (const Call& call : scene.each_step) {
    if (call.single == 0 && !call.on.empty()) is_run_by_steps_[call.list] = true;
  }
  tables[world_table::clock][clock_field::first_to_hear] = 1;
  std::vector<Word>& zones = tables[world_table::zones];
  for (const auto& zone : scene.zones) zones.insert(zones.end() - 1, zone.begin(), zone.end());
  tables[world_table::clock][clock_field::zones] = scene.zones.size();
  next_collection_ = 2 * bytes_given() + least_bytes_to_collect;
}

void Engine::start(std::uint64_t seed) {
  keys = KeySource::from_seed(seed);
  catch_up();
  populate(scene, keys, *backend);
  sprites.adopt_scene_names();
  watch_again();
  for (const auto& [name, value] : scene.parameters)
    board.write(name, name_field::parameter, to_any(value, scene.symbols));
  for (const Module& module : scene.modules) scripts.launch(module);
}

void Engine::close() {
  is_busy_ = true;
  host_words_.stop_all();
}

void Engine::set_clock(std::uint64_t steps_before) {
  std::vector<Word>& clock = tables[world_table::clock];
  const double time = static_cast<double>(steps_before) / scene.rate,
               cycles = time / clock_field::cycle_seconds;
  clock[clock_field::time] = bits_of(static_cast<float>(time));
  clock[clock_field::cycle] =
      bits_of(static_cast<float>(cycles - static_cast<double>(static_cast<std::int64_t>(cycles))));
  clock[clock_field::step] = steps_before + 1;
  clock[clock_field::first_to_hear] = steps_before + 2;
}

void Engine::step() {
  {
    const Busy busy(*this);
    post.events.begin_step();
    set_clock(steps);
    for (auto [event, end] = scene.events.equal_range(steps + 1); event != end; ++event) {
      if (!program_events.post({event->second.first, to_any(event->second.second, scene.symbols)}, true))
        faults.add({}, too_many_events(event->second.first));
    }
    blackboard_writes.publish(board);
    program_events.begin_step(steps + 1);
    backend->begin_step();
    sprites.restore_trails();

    run_calls();
    blackboard_writes.publish(board);
    flows.advance(static_cast<float>(1 / scene.rate));
    host_words_.end_step();
    ++steps;
  }
  run_commands();
  scripts.notify();
}

/// What the scene starts with cannot listen until it has been run. So it hears from step 1, a run late.
void Engine::run_calls() {
  const auto set_opening = [&](bool is_opening) {
    tables[world_table::clock][clock_field::first_to_hear] = is_opening ? 1 : steps + 2;
    if (is_opening) program_events.forget_passes();
  };
  set_opening(steps == 0);
  scripts.run_all();
  for (const Call& call : scene.each_step) {
    if (!call.is_due(steps)) continue;
    running_pass_ = &call;
    set_opening(steps == call.on[0]);
    const Handle single = call.single != 0 ? sprites.living(call.single) : 0;
    if (call.single == 0 || single != 0) run_waves(single, call.list, call.place);
  }
  running_pass_ = nullptr;
  set_opening(false);
}

bool Engine::steps_run(std::span<const ListId> lists) const {
  return std::ranges::any_of(
      lists, [&](ListId list) { return list < is_run_by_steps_.size() && is_run_by_steps_[list]; });
}

Word Engine::first_unheard(Handle sprite) const {
  const motion::Code* const code = scene.programs.tree_of(backend->facts(sprite).program);
  return code != nullptr && code->first_unheard ? backend->get_slot(sprite, *code->first_unheard) : 0;
}

void Engine::run_pass(Handle single, ListId list) {
  {
    const Busy busy(*this);
    post.events.begin_pass();
    hosts_pass_ = {sprites.id_of_handle(single), list};
    run_waves(single, list, {});
    end_hosts_pass();
  }
  run_commands();
}

std::optional<Value> Engine::evaluate(std::string_view source, const ScriptOptions& options) {
  const Scripts::Pointer script = scripts.prepare(source, options, true);
  ScriptState state{};
  {
    const Busy busy(*this);
    post.events.begin_pass();
    // It is never resumed, so what it holds stops as a dead sprite's does.
    hosts_pass_ = {SpriteId{.generation = 1}, 0};
    state = scripts.run(*script);
    end_hosts_pass();
  }
  if (state == ScriptState::failed) throw Error({*script->error});
  return script->result;
}

void Engine::end_hosts_pass() {
  host_words_.end_pass(*std::exchange(hosts_pass_, std::nullopt));
  blackboard_writes.limit_memory();
}

void Engine::run_commands() {
  if (post.commands.empty()) return;
  const Counted running(running_commands_);
  // Commands that these send in turn wait for the next step, so there is an end to them.
  for (const PostOffice::SentCommand& command : std::exchange(post.commands, {}))
    run_sent_command(*this, command);
}

void Engine::run_waves(Handle single, ListId list, const Place& place) {
  if (program_events.any()) {
    program_events.show_from(single != 0 ? program_events.step_from(first_unheard(single))
                                         : program_events.first_unheard_in(list));
    if (single == 0) program_events.note_pass(list);
  }
  ++passes;
  const Word pass_salt =
      random::mix(static_cast<Word>(passes) ^ random::mix(static_cast<Word>(passes >> 32)));
  for (Word wave = 0;; ++wave) {
    if (wave == limits::waves)
      return faults.add(
          place, fmt::format("a pass was cut off at the limit of {} waves: newborns keep joining this list",
                             limits::waves));
    before_wave();
    const Word salt = pass_salt + random::mix(wave);
    const WaveResult result = single != 0 ? backend->run_single(single, salt)
                              : wave == 0 ? backend->run_members(list, salt)
                                          : backend->run_joiners(list, salt);
    after_wave(result, place);
    deliver_letters();
    if (!result.has_joiners) return;
  }
}

void Engine::run_detached(Detached& detached) {
  before_wave();
  const bool is_light = scene.programs.tree_of(detached.program)->is_light && !compiles_every_script_;
  Backend& runner = is_light ? *light_runner_ : *backend;
  after_wave(runner.run_detached(detached), scene.programs[detached.program].start);
}

void Engine::before_wave() {
  list_changes.take([&](ListId list, const ListChanges::Change& change) {
    const NameId name = scene.symbols.lists()[list];
    if (scene.counted_lists.contains(name)) board.word(name, name_field::members) = backend->count(list);
    if (scene.obstacles.contains(name)) obstacles_.update(list, change, *backend);
  });
}

void Engine::after_wave(const WaveResult& wave, const Place& place) {
  updates += wave.updates;
  if (wave.births_refused)
    faults.add(place, fmt::format("a wave made no births, because they would pass max_sprites, which is {}",
                                  scene.max_sprites));
}

void Engine::answer(CodeId code, std::uint32_t site, std::uint32_t bits, CallRow* rows) {
  const motion::Code* const tree = scene.programs.motion_code(code);
  if (tree == nullptr || tree->sites[site].channel == motion::Channel::collision)
    return obstacles_.answer(bits, rows, tree != nullptr && tree->reads_contact);
  host_words_.answer(*tree, tree->sites[site], bits, rows);
}

void Engine::set_parameter(std::string_view name, const Value& value) {
  board.write(scene.symbols.intern(name), name_field::parameter, to_any(value, scene.symbols));
}

void Engine::deliver(std::string_view name, const Value& payload) {
  const NameId id = scene.symbols.find(name);
  if (!program_events.post({id, to_any(payload, scene.symbols)}, true)) throw Error(too_many_events(id));
}

std::string Engine::too_many_events(NameId name) const {
  return fmt::format("programs get at most {} events named {} in one step", limits::events,
                     quote(scene.symbols.spelling(name)));
}

}  // namespace sparkjit
