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
      light_runner_(make_interpreter(scene, *this, Trails::none)) {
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
  tables[world_table::clock][clock_field::time] =
      bits_of(static_cast<float>(static_cast<double>(steps_before) / scene.rate));
  tables[world_table::clock][clock_field::step] = steps_before + 1;
}

void Engine::step() {
  {
    const Busy busy(*this);
    post.events.clear();
    set_clock(steps);
    for (auto [event, end] = scene.events.equal_range(steps + 1); event != end; ++event) {
      if (!board.post({event->second.first, to_any(event->second.second, scene.symbols)}, true))
        faults.add({}, too_many_events(event->second.first));
    }
    board.begin_step();
    backend->begin_step();
    sprites.restore_trails();

    scripts.run_all();
    for (const Call& call : scene.each_step) {
      if (!call.is_due(steps)) continue;
      running_pass_ = &call;
      const Handle single = call.single != 0 ? sprites.living(call.single) : 0;
      if (call.single == 0 || single != 0) run_waves(single, call.list, call.place);
    }
    running_pass_ = nullptr;

    board.end_step();
    flows.advance(static_cast<float>(1 / scene.rate));
    host_words_.end_step();
    ++steps;
  }
  run_commands();
  scripts.notify();
}

void Engine::run_pass(Handle single, ListId list) {
  {
    const Busy busy(*this);
    trim_events();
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
    trim_events();
    // It is never resumed, so what it holds stops as a dead sprite's does.
    hosts_pass_ = {SpriteId{.generation = 1}, 0};
    state = scripts.run(*script);
    end_hosts_pass();
  }
  if (state == ScriptState::failed) throw Error({*script->error});
  return script->result;
}

void Engine::end_hosts_pass() { host_words_.end_pass(*std::exchange(hosts_pass_, std::nullopt)); }

/// A world that makes no steps never forgets its events otherwise.
void Engine::trim_events() {
  if (post.events.size() > 2 * limits::untaken_events)
    post.events.erase(post.events.begin(), post.events.end() - limits::untaken_events);
}

void Engine::run_commands() {
  if (post.commands.empty()) return;
  const Counted running(running_commands_);
  // Commands that these send in turn wait for the next step, so there is an end to them.
  for (const PostOffice::SentCommand& command : std::exchange(post.commands, {}))
    run_sent_command(*this, command);
}

void Engine::run_waves(Handle single, ListId list, const Place& place) {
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
  Backend& runner = scene.programs.tree_of(detached.program)->is_light ? *light_runner_ : *backend;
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
    return obstacles_.answer(bits, rows, tree != nullptr);
  host_words_.answer(*tree, tree->sites[site], bits, rows);
}

void Engine::set_parameter(std::string_view name, const Value& value) {
  board.write(scene.symbols.intern(name), name_field::parameter, to_any(value, scene.symbols));
}

void Engine::deliver(std::string_view name, const Value& payload) {
  const NameId id = scene.symbols.find(name);
  if (!board.post({id, to_any(payload, scene.symbols)}, true)) throw Error(too_many_events(id));
}

std::string Engine::too_many_events(NameId name) const {
  return fmt::format("programs get at most {} events named {} in one step", limits::events,
                     quote(scene.symbols.spelling(name)));
}

}  // namespace sparkjit
