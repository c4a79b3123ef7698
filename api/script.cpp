#include "engine.hpp"
#include "script_control.hpp"
#include "snapshot.hpp"

// The host's handle to a script.
namespace sparkjit {
namespace {

std::vector<motion::Datum> read_forms(std::string_view source) {
  const Snippet snippet = Snippet::whole(SourceFile::from_text(std::string(source), "<motion>"));
  Diagnostics diagnostics;
  std::vector<motion::Datum> forms = motion::read(snippet, diagnostics);
  diagnostics.throw_if_any();
  return forms;
}

}  // namespace

std::uint64_t Script::id() const { return data_->id; }
std::uint64_t Script::serial() const { return data_->id + data_->era * serials_in_an_era; }
bool Script::is_undone() const { return data_->is_undone; }
ScriptState Script::state() const { return data_->state; }
const std::optional<Diagnostic>& Script::error() const { return data_->error; }

void Script::on(std::string_view event, std::function<void(const Event&)> listener) {
  if (is_open(*data_))
    data_->listeners.emplace_back(data_->owner->state().catalog.symbols.intern(event), std::move(listener));
}

void Script::on_end(std::function<void(ScriptState)> listener) {
  is_open(*data_) ? data_->end_listeners.push_back(std::move(listener)) : listener(data_->state);
}

std::string Script::snapshot() const {
  if (!is_open(*data_)) throw Error("this program has ended, so it has no snapshot");
  return print_json(snapshot_of(*data_, data_->owner->state().catalog));
}

std::string Script::hand_over() {
  std::string bytes = snapshot();
  stop();
  return bytes;
}

std::string motion_to_json(std::string_view source) { return motion::to_json(read_forms(source)); }
std::string motion_to_text(std::string_view source) { return motion::to_text(read_forms(source)); }

}  // namespace sparkjit
