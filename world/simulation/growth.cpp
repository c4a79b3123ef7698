#include "growth.hpp"

#include "list_watch.hpp"

namespace sparkjit {

Growth::Growth(SimulationState& state) : state_(state), catalog_(state.catalog) {
  next_collection_ = 2 * bytes_given() + least_bytes_to_collect;
  state_.backend = make_backend();
  sync();
}

void Growth::grow(const std::function<void(Draft&)>& change) {
  const FloatMode mode;
  Draft draft(catalog_);
  change(draft);
  if (!std::move(draft).commit()) return;
  revision_ = ++last_revision_;
  catalog_.schema.first_past() != known_columns_ ? move_to_new_backend() : sync();
}

void Growth::check(std::string_view text, const std::string& name, const Check& check_snippet) {
  const auto kept = sources_.find(std::tuple(name, text));
  const std::shared_ptr<const Snippet> snippet =
      kept != sources_.end()
          ? kept->second
          : std::make_shared<const Snippet>(Snippet::whole(SourceFile::from_text(std::string(text), name)));
  Diagnostics diagnostics;
  check_snippet(*snippet, diagnostics);
  diagnostics.throw_if_any();
  if (sources_.try_emplace({name, std::string(text)}, snippet).second) text_bytes_ += bytes_of_text(text);
}

ProgramId Growth::sprite_program(std::string_view text, Language language, std::uint32_t body) {
  const auto known = programs_by_text_.find(std::tuple(language, body, text));
  if (known != programs_by_text_.end()) return known->second;
  ProgramId program = 0;
  grow([&](Draft& draft) {
    check(text, "<program>", [&](const Snippet& snippet, Diagnostics& diagnostics) {
      program = language == Language::assembly
                    ? draft.check_assembly(snippet, diagnostics)
                    : motion::check_source(snippet, {.body = body}, draft, diagnostics);
    });
  });
  text_bytes_ += bytes_of_text(text);
  return programs_by_text_[{language, body, std::string(text)}] = program;
}

ListId Growth::add_list(std::string_view name) {
  Symbols& symbols = catalog_.symbols;
  const NameId id = symbols.intern(name);
  if (id == 0 || symbols.list_of(id) || symbols.map_of(id) || symbols.is_outer(id))
    throw Error(quote(name) + " is empty, or is the name of another list or a map");
  symbols.declare_list(id);
  revision_ = ++last_revision_;
  sync();
  return *symbols.list_of(id);
}

void Growth::sync() {
  for (; known_programs_ < catalog_.programs.size(); ++known_programs_) {
    is_operand_.resize(catalog_.symbols.name_count());
    for (const NameId name : catalog_.programs[known_programs_].operands) {
      is_operand_[name] = true;
      watch_name(name);
    }
  }
  const std::vector<NameId>& names = catalog_.symbols.sprites();
  while (catalog_.needs.names_any_sprite && known_sprite_names_ < names.size())
    watch_name(names[known_sprite_names_++]);

  const std::size_t watched_lists = state_.counted.size() + state_.collided.size();
  state_.counted.insert(catalog_.needs.counted_lists.begin(), catalog_.needs.counted_lists.end());
  state_.collided.insert(catalog_.needs.obstacles.begin(), catalog_.needs.obstacles.end());
  if (state_.counted.size() + state_.collided.size() > watched_lists) watch_lists(state_);
  state_.backend->sync();
}

void Growth::watch_name(NameId name) {
  const Handle handle = state_.has_instances() ? 0 : state_.ids.living(name);
  watched_.resize(catalog_.symbols.name_count());
  if (handle == 0 || watched_[name]) return;
  watched_[name] = true;
  state_.backend->watch(name, handle);
}

void Growth::watch(Word slot) {
  for (const std::vector<NameId>* names : {&catalog_.symbols.sprites(), &state_.effect.outer}) {
    for (const NameId name : *names) {
      const bool is_named =
          catalog_.needs.names_any_sprite || is_operand_[name] || catalog_.symbols.is_outer(name);
      if (const Handle handle = is_named ? state_.ids.living(name, slot) : 0; handle != 0)
        state_.backend->watch(catalog_.facts->scoped(name, slot), handle);
    }
  }
}

void Growth::note_naming(NameId name) {
  // A row in the back end's tables, which only a collection frees.
  text_bytes_ += 128;
  if (name < watched_.size()) watched_[name] = false;
  if (catalog_.needs.names_any_sprite || (name < is_operand_.size() && is_operand_[name])) watch_name(name);
}

void Growth::watch_again() {
  known_programs_ = known_sprite_names_ = 0;
  watched_.clear();
  is_operand_.clear();
  sync();
  if (state_.has_instances())
    state_.instances.for_each_live([&](const Instance& instance) { watch(instance.slot); });
}

std::unique_ptr<Backend> Growth::make_backend() {
  std::unique_ptr<Backend> backend = state_.world.backends.make(state_.backend_context());
  backend->sync();
  known_columns_ = catalog_.schema.first_past();
  ++backends_;
  return backend;
}

/// Every block's columns and every kernel depend on the properties.
void Growth::move_to_new_backend() {
  catalog_.build_movement();
  std::unique_ptr<Backend> next = make_backend();
  std::vector<ColumnView> columns;
  std::vector<std::vector<Word>> added(known_columns_);
  state_.backend->visit_all(true, [&](SpriteRun run) {
    const ColumnView looks = run[column::look];
    columns.assign(run.columns.begin(), run.columns.end());
    for (ColumnId id = columns.size(); id < known_columns_; ++id) {
      added[id].resize(looks.width == 0 ? 1 : run.lanes);
      for (std::size_t lane = 0; lane < added[id].size(); ++lane)
        added[id][lane] = starting_value(catalog_.schema[id], state_.effect.stage.looks[looks.bits(lane)]);
      columns.push_back(simplest_view(added[id]));
    }
    run.columns = columns;
    next->add(run);
  });
  std::exchange(state_.backend, std::move(next))->clear();
  watch_again();
}

void Growth::note_collection(const std::function<bool(const Snippet*)>& is_used) {
  revision_ = ++last_revision_;
  forget_program_texts();
  state_.backend->forget_watches();
  watch_again();
  std::erase_if(sources_, [&](const auto& entry) { return !is_used(entry.second.get()); });
  text_bytes_ = 0;
  for (const auto& [key, snippet] : sources_) text_bytes_ += bytes_of_text(snippet->text);
  // Collecting reads every sprite, so more of them make it rarer.
  next_collection_ = 2 * bytes_given() + least_bytes_to_collect + 4 * state_.backend->live();
}

bool Growth::is_as_in(const Snapshot& snapshot) const {
  return &snapshot == snapshot_.get() && snapshot.revision == revision_ &&
         snapshot.catalog.symbols.revision() == catalog_.symbols.revision();
}

std::shared_ptr<const Growth::Snapshot> Growth::snapshot() {
  if (!snapshot_ || !is_as_in(*snapshot_))
    snapshot_ = std::make_shared<Snapshot>(Snapshot{catalog_, sources_, revision_});
  return snapshot_;
}

void Growth::restore(const std::shared_ptr<const Snapshot>& snapshot) {
  if (is_as_in(*snapshot)) return;
  snapshot_ = snapshot;
  if (snapshot->revision == revision_) {
    catalog_.symbols = snapshot->catalog.symbols;
    return;
  }
  state_.backend->clear();
  catalog_ = snapshot->catalog;
  sources_ = snapshot->sources;
  revision_ = snapshot->revision;
  last_revision_ = std::max(last_revision_, revision_);
  forget_program_texts();
  state_.backend = make_backend();
}

}  // namespace sparkjit
