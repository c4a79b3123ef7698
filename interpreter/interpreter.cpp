#include "interpreter.hpp"

#include "shown_sprites.hpp"
#include "waves.hpp"

namespace sparkjit::interpreter {
namespace {

struct Copies final : SpriteSnapshot {
  std::vector<Sprite> sprites;
};

class Interpreter final : public Backend {
 public:
  explicit Interpreter(const BackendContext& context)
      : context_(context),
        catalog_(context.catalog),
        population_(context.longest_history(), context.environment.list_changes),
        waves_(catalog_, context.environment, population_),
        shown_(catalog_) {}

  void sync() override { population_.set_list_count(catalog_.symbols.lists().size()); }

  void renumber(const Renumbering& ids) override {
    for (Sprite* sprite : population_.all()) {
      sprite->body.program = ids.programs[sprite->body.program];
      waves_.publish(sprite->handle);
    }
  }

  void add(const SpriteRun& run) override {
    Body body;
    body.others.resize(run.columns.size() - column::of(property::standard_count));
    run.for_each_live([&](std::uint32_t lane) {
      for (ColumnId id = column::look; id < run.columns.size(); ++id) body.in_column(id) = run[id].bits(lane);
      body.scalar_type = catalog_.programs.scalar_type(body.program);
      Sprite& sprite = population_.allocate(body, run[column::key].bits(lane));
      sprite.handle = run[column::handle].bits(lane);
      sprite.lists.assign(run.lists.begin(), run.lists.end());
      for (const ColumnView& column : run.past) sprite.past.push_back(column.bits(lane));
      for (const ColumnView& column : run.state) sprite.state.push_back(column.bits(lane));
      population_.admit(sprite);
    });
  }

  void watch(NameId name, Handle handle) override { waves_.watch(name, handle); }
  void unwatch(NameId name) override { waves_.unwatch(name); }
  void forget_watches() override { waves_.forget_watches(); }

  void begin_step() override {
    population_.record_positions();
    if (const std::optional<PropertyId> heading = catalog_.schema.heading())
      population_.record_headings(*heading, context_.effect.stage.looks);
  }

  WaveResult run_single(Handle handle, Word salt) override {
    Sprite* const sprite = population_.find(handle);
    return sprite != nullptr ? waves_.run({&sprite, 1}, salt) : WaveResult{};
  }

  WaveResult run_detached(std::span<Detached* const> programs) override {
    for (Detached* const detached : programs) {
      Sprite sprite{.body = {.program = detached->program, .frames = detached->frames},
                    .key = detached->key,
                    .state = std::move(detached->state)};
      sprite.body.others.resize(detached->properties.size() - property::standard_count);
      for (PropertyId id = 0; id < detached->properties.size(); ++id)
        sprite.body[id] = detached->properties[id];
      waves_.motion().run(sprite);
      for (PropertyId id = 0; id < detached->properties.size(); ++id)
        detached->properties[id] = sprite.body[id];
      detached->state = std::move(sprite.state);
      motion::clear_dead_slots(*catalog_.programs.tree_of(detached->program), detached->state);
      detached->destroyed_target = !sprite.alive;
    }
    return waves_.end_wave(programs.size(), std::nullopt);
  }

  WaveResult run_members(ListId list, Word salt) override {
    return waves_.run(population_.members(list), salt, list);
  }
  WaveResult run_joiners(ListId list, Word salt) override {
    return waves_.run(waves_.take_joiners(), salt, list);
  }

  bool is_alive(Handle handle) const override { return population_.find(handle) != nullptr; }
  ScalarType scalar_type(Handle handle) const override { return population_.find(handle)->body.scalar_type; }

  SpriteFacts facts(Handle handle) const override {
    const Sprite* const sprite = population_.find(handle);
    return {sprite->body.program, sprite->body.look, sprite->body.frames,
            sprite->lists,        sprite->key,       sprite->has_ended(catalog_.programs)};
  }

  Word get(Handle handle, PropertyId id) const override { return population_.find(handle)->body[id]; }

  Word get_slot(Handle handle, motion::SlotId slot) const override {
    const Sprite& sprite = *population_.find(handle);
    return sprite.state.empty() ? 0
                                : sprite.state[catalog_.programs.tree_of(sprite.body.program)->word_of(slot)];
  }

  void set(Handle handle, PropertyId id, Word value) override {
    changing(handle).body[id] = value;
    waves_.publish(handle);
  }

  void set_frames(Handle handle, Word frames) override {
    population_.find(handle)->body.frames = frames;
    waves_.publish(handle);
  }

  std::vector<Word> past(Handle handle) const override { return population_.find(handle)->past; }

  void set_past(Handle handle, std::uint32_t steps, Word xpos, Word ypos) override {
    std::vector<Word>& past = population_.find(handle)->past;
    for (std::size_t n = 0; n < past.size() && n / 2 < steps; ++n) past[n] = n % 2 == 0 ? xpos : ypos;
  }

  void set_program(Handle handle, ProgramId program) override {
    changing(handle).take_program(program, catalog_.programs.scalar_type(program));
    waves_.publish(handle);
  }

  void set_lists(Handle handle, std::span<const ListId> lists) override {
    Sprite& sprite = *population_.find(handle);
    population_.note_change(sprite, std::exchange(sprite.lists, {lists.begin(), lists.end()}));
    population_.tidy();
  }

  void destroy(Handle handle) override {
    Sprite& sprite = *population_.find(handle);
    sprite.alive = false;
    population_.note_change(sprite, sprite.lists);
    population_.tidy();
    waves_.publish(handle);
  }

  void empty_list(ListId list) override {
    for (Sprite* sprite : population_.members(list)) {
      const std::vector<ListId> before = sprite->lists;
      std::erase(sprite->lists, list);
      population_.note_change(*sprite, before);
    }
    population_.tidy();
  }

  std::uint64_t live() const override { return population_.live(); }
  std::uint64_t count(ListId list) const override { return population_.members(list).size(); }

  void visit_list(ListId list, const RunVisitor& visitor) override {
    shown_.show(population_.members(list), {.list = list, .history = context_.history_of(list)}, visitor);
  }

  void visit_all(bool with_state, const RunVisitor& visitor) override {
    shown_.show(population_.all(), {.history = context_.longest_history(), .with_state = with_state},
                visitor);
  }

  void edit(std::optional<ListId> list, const RunChange& change) override {
    const std::vector<Sprite*> sprites = list ? population_.members(*list) : population_.all();
    std::size_t first = 0;
    shown_.show(sprites, {.history = context_.longest_history()}, [&](const SpriteRun& run) {
      SpriteEditor editor({&sprites[first], run.lanes}, catalog_.schema);
      change(run, editor);
      editor.write_back();
      first += run.lanes;
    });
    for (Sprite* sprite : sprites) population_.note_change(*sprite, sprite->lists);
    population_.tidy();
    for (const Sprite* sprite : sprites) waves_.publish(sprite->handle);
  }

  void save(std::unique_ptr<SpriteSnapshot>& snapshot) override {
    auto copies = std::make_unique<Copies>();
    for (const Sprite* sprite : population_.all()) copies->sprites.push_back(*sprite);
    snapshot = std::move(copies);
  }

  void restore(const SpriteSnapshot& snapshot) override {
    clear();
    for (const Sprite& saved : static_cast<const Copies&>(snapshot).sprites)
      population_.admit(population_.allocate({}, 0) = saved);
  }

  void clear() override {
    population_.clear();
    waves_.forget_watches();
  }

 private:
  Sprite& changing(Handle handle) {
    Sprite& sprite = *population_.find(handle);
    population_.note_change(sprite, sprite.lists);
    return sprite;
  }

  BackendContext context_;
  const Catalog& catalog_;
  Population population_;
  Waves waves_;
  ShownSprites shown_;
};

}  // namespace
}  // namespace sparkjit::interpreter

namespace sparkjit {

std::unique_ptr<Backend> make_interpreter(const BackendContext& context) {
  return std::make_unique<interpreter::Interpreter>(context);
}

std::vector<Word> apply_routine(const Catalog& catalog, Environment& environment, const motion::Code& code,
                                std::uint32_t routine, std::span<const Word> inputs, Word key,
                                Word instance) {
  interpreter::Population nobody(0, environment.list_changes);
  interpreter::Waves waves(catalog, environment, nobody);
  interpreter::Sprite stand_in{.key = key, .newborn = true};
  stand_in.body.others.resize(catalog.schema.properties().size() - property::standard_count);
  stand_in.body[property::instance] = instance;
  if (auto results = waves.motion().apply(stand_in, code, routine, inputs)) return std::move(*results);
  throw Error(code.sites[waves.newborn_messages[1]].texts[0]);
}

}  // namespace sparkjit
