#include "interpreter.hpp"

#include <deque>

#include "run_assembly.hpp"
#include "shown_sprites.hpp"

namespace sparkjit::interpreter {
namespace {

class Interpreter final : public Backend, Surroundings {
 public:
  Interpreter(const SceneData& scene, Trails trails)
      : scene_(scene),
        trails_(trails),
        history_(longest_history(scene.stage, trails)),
        members_(scene.stage.lists.size()),
        named_(scene.symbols.name_count()),
        shown_(scene.symbols) {}

  void add(const Batch& batch) override {
    Body body{.program = batch.entry.program, .numbers = scene_.programs.numbers(batch.entry.program)};
    body.others.resize(batch.properties.size() - property::standard_count);
    for (std::uint32_t n = 0; n < batch.count; ++n) {
      for (PropertyId id = 0; id < batch.properties.size(); ++id) body[id] = batch.properties[id].bits(n);
      body.look = batch.look.bits(n);
      body.frames = batch.frames.bits(n);
      Sprite& sprite = allocate(body, batch.keys[n]);
      sprite.name = batch.entry.name;
      sprite.lists = batch.entry.lists;
      if (sprite.name != 0) named_[sprite.name] = {&sprite, body};
      admit(sprite);
    }
  }

  void begin_step() override {
    if (history_ == 0) return;
    for (Sprite& sprite : storage_) {
      if (!sprite.alive) continue;
      std::shift_right(sprite.past.begin(), sprite.past.end(), 2);
      std::copy_n(sprite.body.standard.begin(), 2, sprite.past.begin());
    }
  }

  WaveResult run_single(NameId name, Word salt) override {
    Sprite* const sprite = named_[name].sprite;
    return sprite != nullptr ? run_wave({&sprite, 1}, salt, std::nullopt) : WaveResult{};
  }

  WaveResult run_members(ListId list, Word salt) override { return run_wave(members_[list], salt, list); }

  WaveResult run_joiners(ListId list, Word salt) override {
    const std::vector<Sprite*> joiners = std::move(joiners_);
    return run_wave(joiners, salt, list);
  }

  std::uint64_t live() const override { return live_; }

  void visit_list(ListId list, const RunVisitor& visitor) override {
    shown_.show_list(list, members_[list], history_of(scene_.stage.lists[list], trails_), visitor);
  }

  void visit_all(const RunVisitor& visitor) override {
    for (const Sprite& sprite : storage_) {
      if (sprite.alive) shown_.show_one(sprite, visitor);
    }
  }

  void visit_named(NameId name, const std::function<void(const SpriteRun&, std::size_t)>& visitor) override {
    if (const Sprite* sprite = named_[name].sprite)
      shown_.show_one(*sprite, [&](const SpriteRun& run) { visitor(run, 0); });
  }

 private:
  struct Named {
    Sprite* sprite = nullptr;  // Null once a wave has ended with it dead.
    Body seen;
  };

  struct Swap {
    Sprite *first, *second;
  };

  /// A sprite that a run may have taken out of lists, or put in.
  struct Move {
    Sprite* sprite;
    std::vector<ListId> lists_before;
  };

  const SceneData& scene() const override { return scene_; }
  const Body* seen(NameId name) const override {
    return named_[name].sprite != nullptr ? &named_[name].seen : nullptr;
  }

  Sprite& make(const Body& body, Word key) override {
    Sprite& sprite = allocate(body, key);
    sprite.newborn = true;
    run_births_.push_back(&sprite);
    return sprite;
  }

  void swap_programs_later(Sprite& sprite, NameId other) override {
    swaps_.push_back({&sprite, named_[other].sprite});
  }

  WaveResult run_wave(std::span<Sprite* const> sprites, Word salt, std::optional<ListId> list) {
    WaveResult result;
    for (Sprite* sprite : sprites) {
      if (sprite->body.program == 0) continue;
      ++result.updates;
      run(*sprite, salt);
    }
    result.births_refused = refusing_ || live_ + births_.size() > scene_.max_sprites;
    if (result.births_refused) refuse_births();
    refusing_ = false;
    swap_programs();
    update_lists();
    joiners_.clear();
    for (Sprite* sprite : births_) {
      admit(*sprite);
      if (list && sprite->is_in(*list)) joiners_.push_back(sprite);
    }
    births_.clear();
    for (const NameId name : changed_names_) {
      Named& named = named_[name];
      if (named.sprite != nullptr && !named.sprite->alive) named.sprite = nullptr;
      if (named.sprite != nullptr) named.seen = named.sprite->body;
    }
    changed_names_.clear();
    result.has_joiners = !joiners_.empty();
    return result;
  }

  void run(Sprite& sprite, Word salt) {
    lists_before_ = sprite.lists;
    const std::size_t swaps_before = swaps_.size();
    run_assembly(sprite, salt, *this);

    if (sprite.name != 0) changed_names_.push_back(sprite.name);
    if (sprite.name == 0 && sprite.lists.empty()) sprite.alive = false;
    if (!sprite.alive) --live_;
    if (!sprite.alive || sprite.lists != lists_before_) moves_.push_back({&sprite, lists_before_});
    for (Sprite* child : run_births_) {
      child->alive = child->alive && !child->lists.empty() && !refusing_;
      // The storage of a sprite in a swap is needed until the wave ends.
      (child->alive ? births_ : swaps_.size() > swaps_before ? dead_ : unused_).push_back(child);
    }
    run_births_.clear();
    refusing_ = refusing_ || births_.size() > scene_.max_sprites;
  }

  void refuse_births() {
    for (Sprite* sprite : births_) {
      sprite->alive = false;
      dead_.push_back(sprite);
    }
    births_.clear();
    std::erase_if(swaps_, [](const Swap& swap) { return swap.first->newborn; });
  }

  void swap_programs() {
    for (const auto [first, second] : swaps_) {
      ++first->swaps;
      ++second->swaps;
    }
    for (const auto [first, second] : swaps_) {
      if (first->swaps > 1 || second->swaps > 1 || !first->alive || !second->alive) continue;
      const ProgramId program = first->body.program;
      const Numbers numbers = first->body.numbers;
      first->take_program(second->body.program, second->body.numbers);
      second->take_program(program, numbers);
      changed_names_.push_back(second->name);
    }
    for (const auto [first, second] : swaps_) first->swaps = second->swaps = 0;
    swaps_.clear();
  }

  void update_lists() {
    for (const auto& [sprite, before] : moves_) {
      for (const ListId list : before) {
        if (!sprite->alive || !sprite->is_in(list)) shrunk_lists_.push_back(list);
      }
      for (const ListId list : sprite->lists) {
        if (sprite->alive && !std::ranges::binary_search(before, list)) members_[list].push_back(sprite);
      }
      if (!sprite->alive) dead_.push_back(sprite);
    }
    moves_.clear();
    std::ranges::sort(shrunk_lists_);
    shrunk_lists_.erase(std::unique(shrunk_lists_.begin(), shrunk_lists_.end()), shrunk_lists_.end());
    for (const ListId list : shrunk_lists_) {
      std::erase_if(members_[list],
                    [&](const Sprite* sprite) { return !sprite->alive || !sprite->is_in(list); });
    }
    shrunk_lists_.clear();
    unused_.insert(unused_.end(), dead_.begin(), dead_.end());
    dead_.clear();
  }

  Sprite& allocate(const Body& body, Word key) {
    if (unused_.empty()) unused_.push_back(&storage_.emplace_back());
    Sprite& sprite = *unused_.back();
    unused_.pop_back();
    sprite.body = body;
    sprite.key = key;
    sprite.name = 0;
    sprite.alive = true;
    sprite.lists.clear();
    sprite.past.clear();
    return sprite;
  }

  void admit(Sprite& sprite) {
    sprite.newborn = false;
    for (std::uint32_t n = 0; n < 2 * history_; ++n) sprite.past.push_back(sprite.body[n % 2]);
    for (const ListId list : sprite.lists) members_[list].push_back(&sprite);
    ++live_;
  }

  const SceneData& scene_;
  Trails trails_;
  std::uint32_t history_;

  std::deque<Sprite> storage_;
  std::vector<Sprite*> unused_;
  std::vector<std::vector<Sprite*>> members_;
  std::vector<Named> named_;
  std::uint64_t live_ = 0;
  ShownSprites shown_;

  // What the wave in progress has left for its end.
  std::vector<Sprite*> run_births_, births_, dead_, joiners_;
  std::vector<Swap> swaps_;
  std::vector<Move> moves_;
  std::vector<NameId> changed_names_;
  std::vector<ListId> lists_before_, shrunk_lists_;
  bool refusing_ = false;
};

}  // namespace
}  // namespace sparkjit::interpreter

namespace sparkjit {

std::unique_ptr<Backend> make_interpreter(const SceneData& scene, Trails trails) {
  return std::make_unique<interpreter::Interpreter>(scene, trails);
}

}  // namespace sparkjit
