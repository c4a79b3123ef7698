#include <unordered_set>

#include "collection.hpp"

namespace sparkjit {
namespace {

/// The programs, names and sources that a world can still reach.
class Uses {
 public:
  Uses(const Catalog& catalog, const Catalog& original)
      : programs(original.programs.size(), true),
        names(original.symbols.name_count(), true),
        catalog_(catalog) {
    programs.resize(catalog.programs.size());
    names.resize(catalog.symbols.name_count());
  }

  void note_sprites(Backend& backend) {
    const auto holds_names = [&](const Code& code) {
      const auto* tree = std::get_if<motion::Code>(&code);
      return tree != nullptr && tree->role == motion::Role::sprite && !name_words(*tree).empty();
    };
    // States are slow to show, and few hold a name.
    bool with_state = false;
    for (CodeId code = 1; code < catalog_.programs.code_count(); ++code)
      with_state = with_state || holds_names(catalog_.programs.code(code));
    backend.visit_all(with_state, [&](const SpriteRun& run) {
      mark(programs, run, run[column::program]);
      for (ColumnId id = 0; id < run.columns.size(); ++id) {
        if (catalog_.schema[id].type == PropertyType::name) mark(names, run, run[id]);
      }
      if (run.state.empty()) return;
      for (const std::size_t word : name_words(*catalog_.programs.tree_of(run[column::program].bits(0))))
        mark(names, run, run.state[word]);
    });
  }

  void note(const Detached& detached) {
    if (detached.program == 0) return;
    programs[detached.program] = true;
    for (const std::size_t word : name_words(*catalog_.programs.tree_of(detached.program))) {
      if (word < detached.state.size()) names[detached.state[word]] = true;
    }
  }

  void note(const ScriptData& script) {
    note(script.detached);
    names[script.target] = true;
    for (const auto& [name, listener] : script.listeners) names[name] = true;
  }

  void note(Instance& instance, const Globals& globals) {
    for (const Flow& flow : instance.flows.all()) names[flow.name()] = true;
    for (const Detached& script : instance.scripts) note(script);
    note_each(globals.all(instance.slot, name_field::parameter));
    note_each(globals.all(instance.slot, name_field::blackboard));
    note_each(instance.writes.last_writes(catalog_.symbols));
    note_each(instance.writes.parts_of_sums());
    note_each(instance.events.posted(true));
    note_each(instance.events.posted(false));
    note_each(instance.events.past());
  }

  void note(const Program& program) {
    for (const NameId name : program.operands) names[name] = true;
    for (const NameId name : program.names) names[name] = true;
    for (const SourceLocation& place : program.places) note(place);
    note(program.start);
  }

  void note(const NamedValue& entry) { names[entry.name] = names[entry.value[any_part::name]] = true; }
  void note_each(const auto& entries) {
    for (const NamedValue& entry : entries) note(entry);
  }
  void note(const SourceLocation& place) { sources.insert(place.snippet); }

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

  const Catalog& catalog_;
};

}  // namespace

void collect(Simulation& simulation) {
  SimulationState& state = simulation.state();
  Catalog& catalog = state.catalog;
  WorldContext& world = state.world;
  Uses uses(catalog, state.effect.catalog);
  uses.note_sprites(*state.backend);
  const std::vector<Scripts::Pointer> running = simulation.scripts().active();
  for (const Scripts::Pointer& script : running) uses.note(*script);
  state.instances.for_each_live([&](Instance& instance) { uses.note(instance, state.globals); });
  for (ProgramId id = state.effect.catalog.programs.size(); id < catalog.programs.size(); ++id) {
    if (uses.programs[id]) uses.note(catalog.programs[id]);
  }
  for (const NameId name : catalog.movement->links.names) uses.names[name] = true;
  for (const NameId name : catalog.needs.read_parameters) uses.names[name] = true;
  for (const SentEvent& event : world.events.untaken()) {
    if (event.place == state.place) uses.note(event);
  }
  for (const SentCommand& command : world.commands) uses.note(command.place);
  for (const PlayRequest& play : world.plays) uses.note(play.source);
  for (const SourceLocation& place : world.faults.places()) uses.note(place);
  for (const auto& [word, definition] : catalog.shared) uses.note(definition->form.place);

  // From here on, running out of memory would leave old ids and new ones mixed.
  const Access::Busy busy(world.access);
  state.shown_events.clear();
  const Renumbering ids = catalog.programs.keep_only(uses.programs);
  state.backend->renumber(ids);
  for (const Scripts::Pointer& script : running)
    script->detached.program = ids.programs[script->detached.program];
  catalog.symbols.forget_sprites([&](NameId name) {
    if (uses.names[name] || state.ids.living(name) != 0) return false;
    state.ids.set_name(name, {});
    return true;
  });
  catalog.symbols.keep_only(uses.names);
  std::erase_if(catalog.needs.heard_events,
                [&](NameId name) { return catalog.symbols.spelling(name).empty(); });
  simulation.growth().note_collection([&](const Snippet* source) { return uses.sources.contains(source); });
}

}  // namespace sparkjit
