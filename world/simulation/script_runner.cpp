#include "script_runner.hpp"

namespace sparkjit {

bool ScriptRunner::converts(Handle target, PropertyId id) const {
  return state_.catalog.schema.properties()[id].type == PropertyType::by_program &&
         state_.backend->scalar_type(target) == ScalarType::integers;
}

Word ScriptRunner::read(Handle target, PropertyId id) const {
  const Word word = state_.backend->get(target, id);
  return converts(target, id) ? bits_of(to_float(word)) : word;
}

void ScriptRunner::run(std::span<Run> runs, NameId target) {
  Backend& backend = *state_.backend;
  const std::size_t properties = state_.catalog.schema.properties().size();
  const PropertyId flow_set = state_.has_instances() ? state_.catalog.schema.flow_set() : property::instance;
  programs_.clear();
  for (Run& run : runs) {
    run.target = state_.ids.living(target, run.slot);
    if (target != 0 && run.target == 0) continue;
    Detached& detached = *programs_.emplace_back(run.detached);
    detached.properties.assign(properties, 0);
    detached.properties[flow_set] = state_.flows.set_of(run.slot);
    detached.properties[property::instance] = run.slot;
    state_.instances[run.slot].has_failed = false;
    if (target == 0) continue;
    for (PropertyId id = 0; id < properties; ++id) detached.properties[id] = read(run.target, id);
    const SpriteFacts facts = backend.facts(run.target);
    detached.frames = facts.frames;
    state_.globals.clock(run.slot, clock_field::target_key) = facts.key;
  }
  if (programs_.empty()) return;

  passes_.run_detached(programs_);
  for (const Run& run : runs) {
    for (PropertyId id = 0; run.target != 0 && !run.detached->destroyed_target && id < properties; ++id) {
      const Word value = run.detached->properties[id];
      if (value != read(run.target, id))
        backend.set(run.target, id, converts(run.target, id) ? to_int(float_of(value)) : value);
    }
  }
  passes_.deliver_messages();
  const motion::Waits waits = state_.catalog.programs.tree_of(programs_[0]->program)->body.waits;
  for (Run& run : runs) {
    if (target != 0 && run.target == 0) continue;
    if (run.detached->destroyed_target) state_.ids.free_handle(run.target);
    run.outcome = motion::is_waiting(run.detached->state, waits) ? ScriptState::running
                  : state_.instances[run.slot].has_failed        ? ScriptState::failed
                                                                 : ScriptState::done;
  }
}

void ScriptRunner::run_launches(std::span<const Word> due) {
  std::size_t index = 0;
  for (const Module& module : state_.effect.modules) {
    for (const motion::Launch& launch : module.launches) {
      runs_.clear();
      for (const Word slot : due) {
        if (Detached& script = state_.instances[slot].scripts[index]; script.program != 0)
          runs_.push_back({&script, slot});
      }
      ++index;
      run(runs_, launch.target);
      for (const Run& run : runs_) {
        if (run.outcome == ScriptState::running) continue;
        run.detached->program = 0;
        announce_end(state_.instances[run.slot], run.outcome, module.name);
      }
    }
  }
}

void ScriptRunner::announce_end(Instance& instance, ScriptState state, const Value& label,
                                const ScriptData* sender) {
  if (state == ScriptState::failed) return;
  Symbols& symbols = state_.catalog.symbols;
  const NameId news = symbols.intern(state == ScriptState::done ? "motion:done" : "motion:stop");
  state_.emit(instance, {news, to_any(label, symbols)}, {}, {}, sender);
}

}  // namespace sparkjit
