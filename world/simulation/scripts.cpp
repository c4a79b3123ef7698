#include "scripts.hpp"

#include <fmt/format.h>

#include <ranges>

#include "attempt.hpp"

namespace sparkjit {
namespace {

/// So that commands can still ask how they ended.
constexpr std::size_t ended_scripts_kept = 1024;

}  // namespace

Scripts::~Scripts() {
  for (const auto& [id, script] : scripts_) {
    script->owner = nullptr;
    script->state = ScriptState::stopped;
  }
}

Scripts::Pointer Scripts::prepare(std::string_view source, const ScriptOptions& options, bool sends_result) {
  check_room(1);
  motion::Launch launch;
  if (!options.target.empty()) {
    state_.ids.find(options.target, state_.catalog.symbols);
    launch.target = state_.catalog.symbols.find(options.target);
  }
  const motion::Request request{
      .role = launch.target != 0 ? motion::Role::targeted : motion::Role::level_wide,
      .body = state_.catalog.facts->body_of_sprite(launch.target),
      .is_owner = options.is_owner,
      .sends_result = sends_result};
  growth_.grow([&](Draft& draft) {
    growth_.check(source, "<motion>", [&](const Snippet& snippet, Diagnostics& diagnostics) {
      launch.program = motion::check_source(snippet, request, draft, diagnostics);
    });
  });
  Pointer script = make(launch);
  script->name = options.name;
  for (const auto& [name, value] : options.parameters) script->parameters[fold_case(name)] = value;
  return script;
}

Scripts::Pointer Scripts::make(const motion::Launch& launch) {
  return std::make_shared<ScriptData>(
      ScriptData{.target = launch.target,
                 .detached = {.program = launch.program, .key = state_.instances[0].keys.next()}});
}

void Scripts::check_room(std::size_t count) const {
  if (scripts_.size() + count > limits::scripts)
    throw Error(fmt::format("this is past the limit of {} running programs that belong to no sprite",
                            limits::scripts));
}

void Scripts::add(const Pointer& script) {
  script->owner = this;
  if (script->id == 0) {
    script->id = ++last_id;
    script->era = state_.world.rewinds;
  }
  scripts_[script->id] = script;
  names_.emplace(fold_case(script->name), script->id);
}

void Scripts::end(ScriptData& script, ScriptState state) {
  script.state = state;
  script.owner = nullptr;
  ended_.push_back(scripts_.at(script.id));
  if (!script.listeners.empty() || !script.end_listeners.empty()) just_ended_.push_back(ended_.back());
  if (ended_.size() > ended_scripts_kept) ended_.pop_front();
  names_.erase({fold_case(script.name), script.id});
  scripts_.erase(script.id);
  runner_.announce_end(state_.instances[0], state,
                       script.name.empty() ? Value(script.id) : Value(script.name), &script);
}

void Scripts::run_all() {
  for (auto next = scripts_.begin(); next != scripts_.end();) {
    ScriptData& script = *next++->second;
    if (script.state != ScriptState::paused) {
      if (const ScriptState state = run(script); state != ScriptState::running) end(script, state);
    } else if (Word* const unheard = first_unheard_of(script.detached, state_.catalog.programs)) {
      *unheard = state_.instances[0].steps + 2;  // It misses this step's events.
    }
  }
}

void Scripts::stop_targeting(NameId name) {
  for (const Pointer& script : active()) {
    if (script->target == name) end(*script, ScriptState::stopped);
  }
}

ScriptState Scripts::run(ScriptData& script) {
  Globals& globals = state_.globals;
  Symbols& symbols = state_.catalog.symbols;
  // Its own parameters hide the world's while it runs.
  std::vector<NamedValue> hidden;
  for (const auto& [spelling, value] : script.parameters) {
    const NameId name = symbols.intern(spelling);
    hidden.push_back({name, globals.read(0, name, name_field::parameter)});
    globals.write(0, name, name_field::parameter, to_any(value, symbols));
  }
  for (const std::string& trigger : script.triggers)
    globals.word(0, symbols.intern(trigger), name_field::trigger) = 1;

  state_.running_script = &script;
  script.error.reset();
  ScriptRunner::Run run{&script.detached};
  runner_.run({&run, 1}, script.target);
  state_.running_script = nullptr;

  for (const std::string& trigger : script.triggers)
    globals.word(0, symbols.intern(trigger), name_field::trigger) = 0;
  script.triggers.clear();
  for (const auto& [name, value] : hidden) globals.write(0, name, name_field::parameter, value);
  return run.outcome;
}

void Scripts::save(Snapshot& snapshot) const {
  snapshot.running.resize(scripts_.size());
  auto saved = snapshot.running.begin();
  for (const auto& [id, script] : scripts_) {
    saved->first = script;
    saved++->second = *script;
  }
  snapshot.last_id = last_id;
  snapshot.modules = modules;
}

void Scripts::restore(const Snapshot& snapshot) {
  for (const auto& [id, script] : scripts_) {
    script->owner = nullptr;
    script->state = ScriptState::stopped;
    script->is_undone = true;
  }
  scripts_.clear();
  names_.clear();
  just_ended_.clear();
  for (const auto& [script, saved] : snapshot.running) {
    *script = saved;
    add(script);
  }
  for (const Pointer& script : ended_)
    script->is_undone = script->id > snapshot.last_id && script->owner == nullptr;
  std::erase_if(ended_, [](const Pointer& script) { return script->is_undone || script->owner != nullptr; });
  last_id = snapshot.last_id;
  modules = snapshot.modules;
}

void Scripts::call_listeners() {
  // Listeners may start and stop scripts, so what is due is gathered first.
  std::vector<std::function<void()>> due = std::exchange(state_.world.listeners_due, {});
  for (const Pointer& script : std::exchange(just_ended_, {})) {
    for (const auto& listener : std::exchange(script->end_listeners, {}))
      due.emplace_back(std::bind_front(listener, script->state));
    script->listeners.clear();
  }
  for (const std::function<void()>& listener : due) {
    if (const std::optional<std::string> reason = attempt(listener))
      state_.world.faults.add({}, "a listener failed: " + *reason);
  }
}

std::vector<Scripts::Pointer> Scripts::load_module(const std::string& name, std::string_view source) {
  if (name.empty()) throw Error("a module needs a name");
  Module module{name};
  growth_.grow([&](Draft& draft) {
    growth_.check(source, name, [&](const Snippet& snippet, Diagnostics& diagnostics) {
      motion::Definitions& shared = draft.change_shared();
      std::erase_if(shared, [&](const auto& entry) { return entry.second->module == name; });
      module.launches = motion::check_launches(motion::declare_module(name, snippet, shared, diagnostics),
                                               draft, diagnostics);
      draft.check_definitions(nullptr, diagnostics);
      check_room(module.launches.size());
    });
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
  growth_.forget_program_texts();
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
