#include "engine.hpp"

// What the host adds to a running world: programs, lists and properties.
namespace sparkjit {

void Engine::check(std::string_view text, const std::string& name,
                   const std::function<void(const Snippet&, Diagnostics&)>& check_snippet) {
  const FloatMode mode;
  const auto kept = kept_sources_.find(std::tuple(name, text));
  const std::shared_ptr<const Snippet> snippet =
      kept != kept_sources_.end()
          ? kept->second
          : std::make_shared<const Snippet>(Snippet::whole(SourceFile::from_text(std::string(text), name)));
  atomically([&] {
    const std::size_t programs_before = scene.programs.size();
    Diagnostics diagnostics;
    check_snippet(*snippet, diagnostics);
    diagnostics.throw_if_any();
    const auto is_from_here = [&](const auto& entry) {
      return entry.second->form.place.snippet == snippet.get();
    };
    if ((scene.programs.size() > programs_before || std::ranges::any_of(scene.shared, is_from_here)) &&
        kept_sources_.try_emplace({name, std::string(text)}, snippet).second)
      text_bytes_ += bytes_of_text(text);
  });
}

ProgramId Engine::sprite_program(std::string_view text, Language language, std::uint32_t body) {
  const auto known = programs_by_text_.find(std::tuple(language, body, text));
  if (known != programs_by_text_.end()) return known->second;
  ProgramId program = 0;
  check(text, "<program>", [&](const Snippet& snippet, Diagnostics& diagnostics) {
    program = language == Language::assembly
                  ? assembly::check_program(snippet, scene, diagnostics)
                  : motion::check_source(snippet, {.body = body}, scene, diagnostics);
  });
  text_bytes_ += bytes_of_text(text);
  return programs_by_text_[{language, body, std::string(text)}] = program;
}

void Engine::atomically(const std::function<void()>& change) {
  const std::size_t properties = scene.symbols.properties().size(), programs = scene.programs.size(),
                    codes = scene.programs.code_count();
  const auto before = std::tuple(scene.shared, scene.heard_events, scene.counted_lists, scene.obstacles);
  ++open_changes_;
  try {
    change();
    if (backend) backend->check_growth();
  } catch (...) {
    --open_changes_;
    scene.symbols.forget_properties_from(properties);
    scene.programs.forget_from(programs, codes);
    std::tie(scene.shared, scene.heard_events, scene.counted_lists, scene.obstacles) = before;
    throw;
  }
  if (--open_changes_ == 0) catch_up();
}

void Engine::catch_up() {
  if (scene.symbols.properties().size() != known_properties_) return replace_backend();
  for (; known_programs_ < scene.programs.size(); ++known_programs_) {
    is_operand_.resize(scene.symbols.name_count());
    for (const NameId name : scene.programs[known_programs_].operands) {
      is_operand_[name] = true;
      watch(name);
    }
  }
  const std::vector<NameId>& names = scene.symbols.sprites();
  while (scene.any_sprite_may_be_named && known_sprite_names_ < names.size())
    watch(names[known_sprite_names_++]);
  watch_lists();
  backend->catch_up();
}

void Engine::watch_lists() {
  const std::size_t wanted = scene.counted_lists.size() + scene.obstacles.size();
  if (std::exchange(known_watched_lists_, wanted) == wanted) return;
  for (const std::set<NameId>* names : {&scene.counted_lists, &scene.obstacles}) {
    for (const NameId name : *names) {
      const std::optional<ListId> list = scene.symbols.list_of(name);
      list ? list_changes.watch(*list) : obstacles_.add_map(name);
    }
  }
}

void Engine::watch(NameId name) {
  const Handle handle = sprites.living(name);
  watched_.resize(scene.symbols.name_count());
  if (handle == 0 || watched_[name]) return;
  watched_[name] = true;
  backend->watch(name, handle);
}

void Engine::note_naming(NameId name) {
  // A row in the back end's tables, which only a collection frees.
  text_bytes_ += 128;
  if (name < watched_.size()) watched_[name] = false;
  if (scene.any_sprite_may_be_named || (name < is_operand_.size() && is_operand_[name])) watch(name);
}

void Engine::watch_again() {
  known_programs_ = known_sprite_names_ = 0;
  watched_.clear();
  is_operand_.clear();
  catch_up();
}

/// Every block's layout and every kernel depend on the properties, so the sprites move to a new back end.
void Engine::replace_backend() {
  const FloatMode mode;
  if (backend) motion::build_movement(scene);
  std::unique_ptr<Backend> next = make_backend_(scene, *this);
  next->catch_up();
  const std::size_t count = scene.symbols.properties().size();
  std::vector<ColumnView> columns;
  std::vector<std::vector<Word>> added(count);
  const auto copy_run = [&](SpriteRun run) {
    columns.assign(run.properties.begin(), run.properties.end());
    for (PropertyId id = columns.size(); id < count; ++id) {
      added[id].resize(run.look.width == 0 ? 1 : run.lanes);
      for (std::size_t lane = 0; lane < added[id].size(); ++lane)
        added[id][lane] = starting_value(scene.symbols, id, scene.stage.looks[run.look.bits(lane)]);
      columns.push_back(simplest_view(added[id]));
    }
    run.properties = columns;
    next->add(run);
  };
  if (backend) {
    backend->visit_all(true, copy_run);
    earlier_costs_ = compile_costs();
  }
  backend = std::move(next);
  known_properties_ = count;
  version_offset += std::uint64_t{1} << 48;
  watch_again();
}

CompileCosts Engine::compile_costs() const {
  const CompileCosts costs = backend->compile_costs();
  return {earlier_costs_.kernels + costs.kernels, earlier_costs_.seconds + costs.seconds};
}

ListId Engine::find_list(std::string_view name) const {
  const std::optional<ListId> list = scene.symbols.list_of(scene.symbols.find(name));
  if (!list) throw Error(scene.symbols.unknown_list(name));
  return *list;
}

ListId Engine::add_list(std::string_view name) {
  const NameId id = scene.symbols.intern(name);
  if (id == 0 || scene.symbols.list_of(id) || scene.symbols.map_of(id))
    throw Error(quote(name) + " is empty, or is the name of another list or a map");
  scene.symbols.declare_list(id);
  scene.stage.lists.push_back({std::string(name)});
  if (backend) catch_up();
  return *scene.symbols.list_of(id);
}

}  // namespace sparkjit
