#include "script_control.hpp"

#include "engine.hpp"

namespace sparkjit {

bool is_open(const ScriptData& script) {
  if (script.owner != nullptr) script.owner->state().world.access.require_idle();
  return script.owner != nullptr;
}

void Script::set(std::string_view parameter, const Value& value) {
  if (is_open(*data_)) data_->parameters[fold_case(parameter)] = value;
}

void Script::trigger(std::string_view name) {
  if (is_open(*data_)) data_->triggers.insert(fold_case(name));
}

void Script::pause() {
  if (is_open(*data_)) data_->state = ScriptState::paused;
}

void Script::resume() {
  if (is_open(*data_)) data_->state = ScriptState::running;
}

void Script::stop() {
  if (is_open(*data_)) data_->owner->end(*data_, ScriptState::stopped);
}

}  // namespace sparkjit
