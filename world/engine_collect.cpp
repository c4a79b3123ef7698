#include <unordered_set>

#include "engine.hpp"

namespace sparkjit {
namespace {

/// The programs, names and sources that a world can still reach.
class Uses {
 public:
  Uses(const SceneData& scene, ProgramId first_added_program, NameId first_added_name)
      : programs(first_added_program, true), names(first_added_name, true), scene_(scene) {
    programs.resize(scene.programs.size());
    names.resize(scene.symbols.name_count());
  }

  void note_sprites(Backend& backend) {
    const auto holds_names = [&](const Code& code) {
      const auto* tree = std::get_if<motion::Code>(&code);
      return tree != nullptr && tree->role == motion::Role::sprite && !name_words(*tree).empty();
    };
    // States are slow to show, and few hold a name.
    bool with_state = false;
    for (CodeId code = 1; code < scene_.programs.code_count(); ++code)
      with_state = with_state || holds_names(scene_.programs.code(code));
    backend.visit_all(with_state, [&](const SpriteRun& run) {
      mark(programs, run, run.program);
      for (PropertyId id = 0; id < run.properties.size(); ++id) {
        if (scene_.symbols.properties()[id].type == PropertyType::name) mark(names, run, run.properties[id]);
      }
      if (run.state.empty()) return;
      for (const std::size_t word : name_words(*scene_.programs.tree_of(run.program.bits(0))))
        mark(names, run, run.state[word]);
    });
  }

  void note(const ScriptData& script) {
    const Detached& detached = script.detached;
    programs[detached.program] = names[script.target] = true;
    for (const std::size_t word : name_words(*scene_.programs.tree_of(detached.program))) {
      if (word < detached.state.size()) names[detached.state[word]] = true;
    }
    for (const auto& [name, listener] : script.listeners) names[name] = true;
  }

  void note(const Program& program) {
    for (const NameId name : program.operands) names[name] = true;
    for (const NameId name : program.names) names[name] = true;
    for (const Place& place : program.places) note(place);
    note(program.start);
  }

  void note(const NamedValue& entry) { names[entry.name] = names[entry.value[any_part::name]] = true; }
  void note_each(const auto& entries) {
    for (const NamedValue& entry : entries) note(entry);
  }
  void note(const Place& place) { sources.insert(place.snippet); }

  std::vector<bool> programs, names;
  std::unordered_set<const Snippet*> sources;

 private:
  static void mark(std::vector<bool>& used, const SpriteRun& run, const ColumnView& ids) {
    if (ids.width == 0) {
      used[ids.base] = true;
    } else {
      run.for_each_live([&](std::uint32_t lane) { used[ids.bits(lane)] = true; });
    }
  }

  /// The words of a portable state that hold names.
  static std::vector<std::size_t> name_words(const motion::Code& code) {
    std::vector<std::size_t> words;
    for (std::size_t n = 0; n < code.kept_slots.size(); ++n) {
      if (code.slots[code.kept_slots[n]].kind == motion::Kind::name) words.push_back(code.flag_words() + n);
    }
    return words;
  }

  const SceneData& scene_;
};

}  // namespace

void Engine::collect() {
  Uses uses(scene, first_added_program_, first_added_name_);
  uses.note_sprites(*backend);
  const std::vector<Scripts::Pointer> running = scripts.active();
  for (const Scripts::Pointer& script : running) uses.note(*script);
  for (ProgramId id = first_added_program_; id < scene.programs.size(); ++id) {
    if (uses.programs[id]) uses.note(scene.programs[id]);
  }
  for (const NameId name : scene.movement_names) uses.names[name] = true;
  for (const NameId name : scene.read_parameters) uses.names[name] = true;
  for (const Flow& flow : flows.all()) uses.names[flow.name()] = true;
  uses.note_each(board.all(name_field::parameter));
  uses.note_each(board.all(name_field::blackboard));
  uses.note_each(blackboard_writes.last_writes());
  uses.note_each(program_events.posted(true));
  uses.note_each(program_events.posted(false));
  uses.note_each(program_events.past());
  uses.note_each(post.events.untaken());
  for (const PostOffice::SentCommand& command : post.commands) uses.note(command.place);
  for (const Place& place : faults.places()) uses.note(place);
  for (const auto& [word, definition] : scene.shared) uses.note(definition->form.place);

  // From here on, running out of memory would leave old ids and new ones mixed.
  const Busy busy(*this);
  const Renumbering ids = scene.programs.keep_only(uses.programs);
  backend->renumber(ids);
  for (const Scripts::Pointer& script : running)
    script->detached.program = ids.programs[script->detached.program];
  forget_program_texts();

  sprites.forget_dead_names(uses.names);
  scene.symbols.keep_only(uses.names);
  backend->forget_watches();
  watch_again();
  std::erase_if(scene.heard_events, [&](NameId name) { return scene.symbols.spelling(name).empty(); });
  std::erase_if(kept_sources_, [&](const auto& entry) { return !uses.sources.contains(entry.second.get()); });
  text_bytes_ = 0;
  for (const auto& [key, snippet] : kept_sources_) text_bytes_ += bytes_of_text(snippet->text);
  // Collecting reads every sprite, so more of them make it rarer.
  next_collection_ = 2 * bytes_given() + least_bytes_to_collect + 4 * backend->live();
}

}  // namespace sparkjit
