#pragma once

#include <utility>

#include "population.hpp"
#include "run_motion.hpp"

namespace sparkjit::interpreter {

/// Runs sprites one after another, and keeps each from seeing what the others of its wave have done.
class Waves final : public Surroundings {
 public:
  Waves(const Catalog& checked, Environment& world, Population& population)
      : Surroundings(checked, world), population_(population), motion_(*this) {}

  /// Newborns that join `list` are then in `take_joiners`.
  WaveResult run(std::span<Sprite* const> sprites, Word salt, std::optional<ListId> list = {});
  /// After `motion` has run sprites that the population does not hold.
  WaveResult end_wave(std::uint64_t updates, std::optional<ListId> list);
  std::vector<Sprite*> take_joiners() { return std::exchange(joiners_, {}); }

  void watch(NameId name, Handle handle);
  void unwatch(NameId name) {
    if (name < names_.size()) names_[name] = nullptr;
  }
  void forget_watches() { names_ = handles_ = {}; }
  /// Between waves: shows a sprite as it is now.
  void publish(Handle handle);
  MotionRunner& motion() { return motion_; }

  const Body* seen(NameId name) const override;
  bool is_named(const Sprite& sprite, NameId name) const override;
  Sprite& make(const Body& body, Word key) override {
    return *run_births_.emplace_back(&allocate_clone(body, key));
  }
  void swap_programs_later(Sprite& sprite, NameId other) override {
    swaps_.push_back({&sprite, population_.find(names_[other]->handle)});
  }

 private:
  struct Watched {
    Handle handle = 0;  // 0 once the sprite has died.
    Body seen;
  };

  struct Swap {
    Sprite *first, *second;
  };

  void run_one(Sprite& sprite, Word salt);
  Sprite& allocate_clone(const Body& body, Word key);
  void spawn_children();
  void refuse_births();
  void swap_programs();

  Population& population_;
  MotionRunner motion_;
  std::vector<std::shared_ptr<Watched>> names_, handles_;

  // What the wave in progress has left for its end.
  std::vector<Sprite*> run_births_, births_, joiners_;
  std::vector<Swap> swaps_;
  std::vector<Handle> changed_;
  std::vector<ListId> lists_before_;
};

}  // namespace sparkjit::interpreter
