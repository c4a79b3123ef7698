#include "interpreter.hpp"

#include "shown_sprites.hpp"
#include "waves.hpp"

namespace sparkjit::interpreter {
namespace {

class Interpreter final : public Backend {
 public:
  Interpreter(const SceneData& scene, Outside& outside, Trails trails)
      : scene_(scene),
        trails_(trails),
        population_(longest_history(scene.stage, trails), outside.list_changes),
        waves_(scene, outside, population_),
        shown_(scene) {}

  void catch_up() override { population_.set_list_count(scene_.stage.lists.size()); }

  void renumber(const Renumbering& ids) override {
    for (Sprite* sprite : population_.all()) {
      sprite->body.program = ids.programs[sprite->body.program];
      waves_.publish(sprite->handle);
    }
  }

  void add(const SpriteRun& run) override {
    Body body;
    body.others.resize(run.properties.size() - property::standard_count);
    run.for_each_live([&](std::uint32_t lane) {
      for (PropertyId id = 0; id < run.properties.size(); ++id) body[id] = run.properties[id].bits(lane);
      body.program = run.program.bits(lane);
      body.numbers = scene_.programs.numbers(body.program);
      body.look = run.look.bits(lane);
      body.frames = run.frames.bits(lane);
      Sprite& sprite = population_.allocate(body, run.key.bits(lane));
      sprite.handle = run.handle.bits(lane);
      sprite.lists.assign(run.lists.begin(), run.lists.end());
      for (const ColumnView& column : run.past) sprite.past.push_back(column.bits(lane));
      for (const ColumnView& column : run.state) sprite.state.push_back(column.bits(lane));
      population_.admit(sprite);
    });
  }

  void watch(NameId name, Handle handle) override { waves_.watch(name, handle); }
  void forget_watches() override { waves_.forget_watches(); }

  void begin_step() override {
    population_.record_positions();
    if (const std::optional<PropertyId> heading = scene_.symbols.heading())
      population_.record_headings(*heading, scene_.stage.looks);
  }

  WaveResult run_single(Handle handle, Word salt) override {
    Sprite* const sprite = population_.find(handle);
    return sprite != nullptr ? waves_.run({&sprite, 1}, salt) : WaveResult{};
  }

  WaveResult run_detached(Detached& detached) override {
    Sprite sprite{.body = {.program = detached.program, .frames = detached.frames},
                  .key = detached.key,
                  .state = std::move(detached.state)};
    sprite.body.others.resize(detached.properties.size() - property::standard_count);
    for (PropertyId id = 0; id < detached.properties.size(); ++id) sprite.body[id] = detached.properties[id];
    const WaveResult result = waves_.run_apart(sprite);
    for (PropertyId id = 0; id < detached.properties.size(); ++id) detached.properties[id] = sprite.body[id];
    detached.state = std::move(sprite.state);
    motion::clear_dead_slots(*scene_.programs.tree_of(detached.program), detached.state);
    detached.destroyed_target = !sprite.alive;
    return result;
  }

  WaveResult run_members(ListId list, Word salt) override {
    return waves_.run(population_.members(list), salt, list);
  }
  WaveResult run_joiners(ListId list, Word salt) override {
    return waves_.run(waves_.take_joiners(), salt, list);
  }

  bool is_alive(Handle handle) const override { return population_.find(handle) != nullptr; }
  Numbers numbers(Handle handle) const override { return population_.find(handle)->body.numbers; }

  SpriteFacts facts(Handle handle) const override {
    const Sprite* const sprite = population_.find(handle);
    return {sprite->body.program, sprite->body.look, sprite->body.frames, sprite->lists, sprite->key};
  }

  Word get(Handle handle, PropertyId id) const override { return population_.find(handle)->body[id]; }

  Word get_slot(Handle handle, motion::SlotId slot) const override {
    const Sprite& sprite = *population_.find(handle);
    return sprite.state.empty() ? 0
                                : sprite.state[scene_.programs.tree_of(sprite.body.program)->word_of(slot)];
  }

  void set(Handle handle, PropertyId id, Word value) override {
    changing(handle).body[id] = value;
    waves_.publish(handle);
  }

  void set_frames(Handle handle, Word frames) override {
    population_.find(handle)->body.frames = frames;
    waves_.publish(handle);
  }

  void set_past(Handle handle, std::uint32_t steps, Word xpos, Word ypos) override {
    std::vector<Word>& past = population_.find(handle)->past;
    for (std::size_t n = 0; n < past.size() && n / 2 < steps; ++n) past[n] = n % 2 == 0 ? xpos : ypos;
  }

  void set_program(Handle handle, ProgramId program) override {
    changing(handle).take_program(program, scene_.programs.numbers(program));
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
    shown_.show(population_.members(list),
                {.list = list, .history = history_of(scene_.stage.lists[list], trails_)}, visitor);
  }

  void visit_all(bool with_state, const RunVisitor& visitor) override {
    shown_.show(population_.all(),
                {.history = longest_history(scene_.stage, trails_), .with_state = with_state}, visitor);
  }

 private:
  Sprite& changing(Handle handle) {
    Sprite& sprite = *population_.find(handle);
    population_.note_change(sprite, sprite.lists);
    return sprite;
  }

  const SceneData& scene_;
  Trails trails_;
  Population population_;
  Waves waves_;
  ShownSprites shown_;
};

}  // namespace
}  // namespace sparkjit::interpreter

namespace sparkjit {

std::unique_ptr<Backend> make_interpreter(const SceneData& scene, Outside& outside, Trails trails) {
  return std::make_unique<interpreter::Interpreter>(scene, outside, trails);
}

std::vector<Word> apply_routine(const SceneData& scene, Outside& outside, const motion::Code& code,
                                std::uint32_t routine, std::span<const Word> inputs, Word key) {
  interpreter::Population nobody(0, outside.list_changes);
  interpreter::Waves waves(scene, outside, nobody);
  interpreter::Sprite stand_in{.key = key, .newborn = true};
  if (auto results = waves.motion().apply(stand_in, code, routine, inputs)) return std::move(*results);
  throw Error(code.sites[waves.newborn_letters[1]].texts[0]);
}

}  // namespace sparkjit
