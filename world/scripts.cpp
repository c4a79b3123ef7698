#include "scripts.hpp"

#include <fmt/format.h>

#include <ranges>

#include "engine.hpp"

namespace sparkjit {
namespace {

/// So that commands can still ask how they ended.
constexpr std::size_t ended_scripts_kept = 1024;

}  // namespace

Scripts::~Scripts() {
  for (const auto& [id, script] : scripts_) {
    script->engine = nullptr;
    script->state = ScriptState::stopped;
  }
}

Scripts::Pointer Scripts::prepare(std::string_view source, const ScriptOptions& options, bool sends_result) {
  check_room(1);
  motion::Launch launch;
  if (!options.target.empty()) {
    engine_.sprites.find(options.target);
    launch.target = engine_.scene.symbols.find(options.target);
  }
  engine_.check(source, "<motion>", [&](const Snippet& snippet, Diagnostics& diagnostics) {
    const motion::Request request{
        .role = launch.target != 0 ? motion::Role::targeted : motion::Role::level_wide,
        .body = engine_.scene.body_of_sprite(launch.target),
        .is_owner = options.is_owner,
        .sends_result = sends_result};
    launch.program = motion::check_source(snippet, request, engine_.scene, diagnostics);
  });
  Pointer script = make(launch);
  script->name = options.name;
  for (const auto& [name, value] : options.parameters) script->parameters[fold_case(name)] = value;
  return script;
}

Scripts::Pointer Scripts::make(const motion::Launch& launch) {
  return std::make_shared<ScriptData>(ScriptData{
      .target = launch.target, .detached = {.program = launch.program, .key = engine_.keys.next()}});
}

void Scripts::check_room(std::size_t count) const {
  if (scripts_.size() + count > limits::scripts)
    throw Error(fmt::format("this is past the limit of {} running programs that belong to no sprite",
                            limits::scripts));
}

void Scripts::add(const Pointer& script) {
  script->engine = &engine_;
  if (script->id == 0) script->id = ++last_id;
  scripts_[script->id] = script;
  names_.emplace(fold_case(script->name), script->id);
}

void Scripts::end(ScriptData& script, ScriptState state) {
  script.state = state;
  script.engine = nullptr;
  ended_.push_back(scripts_.at(script.id));
  if (!script.listeners.empty() || !script.end_listeners.empty()) just_ended_.push_back(ended_.back());
  if (ended_.size() > ended_scripts_kept) ended_.pop_front();
  names_.erase({fold_case(script.name), script.id});
  scripts_.erase(script.id);
  if (state == ScriptState::failed) return;
  Symbols& symbols = engine_.scene.symbols;
  const Value label = script.name.empty() ? Value(script.id) : Value(script.name);
  const NameId news = symbols.intern(state == ScriptState::done ? "motion:done" : "motion:stop");
  engine_.post.emit({{news, to_any(label, symbols)}, 0, 0, script.id});
}

void Scripts::run_all() {
  for (auto next = scripts_.begin(); next != scripts_.end();) {
    ScriptData& script = *next++->second;
    if (script.state != ScriptState::paused) {
      if (const ScriptState state = run(script); state != ScriptState::running) end(script, state);
    } else if (Word* const unheard = first_unheard(script)) {
      *unheard = engine_.steps + 2;  // It misses this step's events.
    }
  }
}

Word* Scripts::first_unheard(ScriptData& script) const {
  const motion::Code& code = *engine_.scene.programs.tree_of(script.detached.program);
  std::vector<Word>& state = script.detached.state;
  return code.first_unheard && !state.empty() && (state[0] & 1) != 0
             ? &state[code.word_of(*code.first_unheard)]
             : nullptr;
}

void Scripts::stop_targeting(NameId name) {
  for (const Pointer& script : active()) {
    if (script->target == name) end(*script, ScriptState::stopped);
  }
}

ScriptState Scripts::run(ScriptData& script) {
  Backend& backend = *engine_.backend;
  Detached& detached = script.detached;
  const Handle target = engine_.sprites.living(script.target);
  if (script.target != 0 && target == 0) return ScriptState::stopped;
  const bool holds_integers = target != 0 && backend.numbers(target) == Numbers::integers;
  const auto converts = [&](PropertyId id) { return holds_integers && id < property::frame; };
  const auto read = [&](PropertyId id) {
    return target == 0    ? 0
           : converts(id) ? bits_of(to_float(backend.get(target, id)))
                          : backend.get(target, id);
  };
  const std::size_t properties = engine_.scene.symbols.properties().size();
  detached.properties.resize(properties);
  for (PropertyId id = 0; id < properties; ++id) detached.properties[id] = read(id);
  const SpriteFacts facts = target != 0 ? backend.facts(target) : SpriteFacts{};
  detached.frames = facts.frames;
  engine_.tables[world_table::clock][clock_field::target_key] = facts.key;

  if (ProgramEvents& events = engine_.program_events; events.any()) {
    const Word* const unheard = first_unheard(script);
    events.show_from(events.step_from(unheard != nullptr ? *unheard : 0));
  }
  running_ = &script;
  script.error.reset();
  run_with_own_parameters(script);
  for (PropertyId id = 0; target != 0 && id < properties; ++id) {
    const Word value = detached.properties[id];
    if (value != read(id)) backend.set(target, id, converts(id) ? to_int(float_of(value)) : value);
  }
  engine_.deliver_letters();
  running_ = nullptr;
  if (detached.destroyed_target) engine_.sprites.destroy(target);

  const Programs& programs = engine_.scene.programs;
  if (motion::is_waiting(detached.state, programs.tree_of(detached.program)->body.waits))
    return ScriptState::running;
  return script.error ? ScriptState::failed : ScriptState::done;
}

void Scripts::run_with_own_parameters(ScriptData& script) {
  Noticeboard& board = engine_.board;
  Symbols& symbols = engine_.scene.symbols;
  std::vector<NamedValue> hidden;
  for (const auto& [spelling, value] : script.parameters) {
    const NameId name = symbols.intern(spelling);
    hidden.push_back({name, board.read(name, name_field::parameter)});
    board.write(name, name_field::parameter, to_any(value, symbols));
  }
  for (const std::string& trigger : script.triggers)
    board.word(symbols.intern(trigger), name_field::trigger) = 1;
  engine_.run_detached(script.detached);
  for (const std::string& trigger : script.triggers)
    board.word(symbols.intern(trigger), name_field::trigger) = 0;
  script.triggers.clear();
  for (const auto& [name, value] : hidden) board.write(name, name_field::parameter, value);
}

void Scripts::note_fault(const Place& place, const std::string& message) {
  if (running_ != nullptr) running_->error = place.diagnose(message);
}

void Scripts::hear(const SentEvent& event) {
  // One that is not running has just ended, and sends the news of that.
  const ScriptData& sender = running_ != nullptr ? *running_ : *ended_.back();
  for (const auto& [name, listener] : sender.listeners) {
    if (name == event.name) due_.emplace_back(std::bind_front(listener, engine_.post.to_event(event)));
  }
}

void Scripts::notify() {
  if (due_.empty() && just_ended_.empty()) return;
  // Listeners may start and stop scripts, so what is due is gathered first.
  std::vector<std::function<void()>> due = std::exchange(due_, {});
  for (const Pointer& script : std::exchange(just_ended_, {})) {
    for (const auto& listener : std::exchange(script->end_listeners, {}))
      due.emplace_back(std::bind_front(listener, script->state));
    script->listeners.clear();
  }
  for (const std::function<void()>& listener : due) {
    if (const std::optional<std::string> reason = attempt(listener))
      engine_.faults.add({}, "a listener failed: " + *reason);
  }
}

std::vector<Scripts::Pointer> Scripts::load_module(const std::string& name, std::string_view source) {
  if (name.empty()) throw Error("a module needs a name");
  SceneData& scene = engine_.scene;
  Module module{name};
  engine_.check(source, name, [&](const Snippet& snippet, Diagnostics& diagnostics) {
    std::erase_if(scene.shared, [&](const auto& entry) { return entry.second->module == name; });
    module.launches =
        motion::check_launches(motion::declare_module(name, snippet, scene, diagnostics), scene, diagnostics);
    motion::check_definitions(scene.shared, true, scene, diagnostics);
    check_room(module.launches.size());
  });
  stop_module(name);
  return launch(module);
}

std::vector<Scripts::Pointer> Scripts::launch(const Module& module) {
  check_room(module.launches.size());
  if (std::ranges::count(modules, module.name) == 0) modules.push_back(module.name);
  std::vector<Pointer> started;
  for (const motion::Launch& program : module.launches) {
    const Pointer& script = started.emplace_back(make(program));
    script->name = script->module = module.name;
    add(script);
  }
  return started;
}

void Scripts::remove_module(const std::string& name) {
  if (std::ranges::count(modules, name) == 0)
    throw Error("there is no module " + quote(name) + suggestion(name, {modules.begin(), modules.end()}));
  // This is refused if another module's definitions need this one's.
  load_module(name, "");
  std::erase(modules, name);
}

void Scripts::stop_module(const std::string& name) {
  engine_.forget_program_texts();
  for (const Pointer& script : active()) {
    if (script->module == name) end(*script, ScriptState::stopped);
  }
}

std::vector<Scripts::Pointer> Scripts::active() const {
  const auto all = std::views::values(scripts_);
  return {all.begin(), all.end()};
}

Scripts::Pointer Scripts::find(std::uint64_t id) const {
  if (const auto running = scripts_.find(id); running != scripts_.end()) return running->second;
  const auto found = std::ranges::find(ended_, id, &ScriptData::id);
  return found != ended_.end() ? *found : nullptr;
}

Scripts::Pointer Scripts::find(std::string_view name) const {
  if (name.empty()) return nullptr;
  const std::string folded = fold_case(name);
  const auto after = names_.upper_bound({folded, UINT64_MAX});
  if (after != names_.begin() && std::prev(after)->first == folded) return find(std::prev(after)->second);
  const auto found = std::find_if(ended_.rbegin(), ended_.rend(),
                                  [&](const Pointer& script) { return fold_case(script->name) == folded; });
  return found != ended_.rend() ? *found : nullptr;
}

bool Scripts::is_paused(std::uint64_t id) const {
  return scripts_.contains(id) && scripts_.at(id)->state == ScriptState::paused;
}

}  // namespace sparkjit
