#pragma once

#include "simulation.hpp"
#include "sparkjit/effects.hpp"

namespace sparkjit {

/// The scene and the effects of one world, and the lists that they have between them. An effect's simulation
/// is made when it is first played.
class Simulations {
 public:
  struct List {
    std::uint32_t place = 0;
    std::optional<ListId> id;  // In its own effect. Nothing if a rewind has taken it back.
    std::string name;
  };
  /// What the host has added, in order, since that decides the numbers of lists.
  struct Addition {
    std::string list;  // Or else an effect.
    std::filesystem::path file;
    EffectOptions options;
  };

  Simulations(const Effect& scene, WorldContext& world);

  Simulation& scene() const { return *simulations_[0]; }
  const std::vector<EffectPlace>& places() const { return own_ ? own_->places : scene_.places; }
  const Stage& stage() const { return own_ ? own_->stage : scene_.stage; }
  const Effect& effect(std::uint32_t place) const { return place == 0 ? scene_ : *places()[place].as.effect; }
  /// Null if it has not been played.
  Simulation* find(std::uint32_t place) const { return simulations_[place].get(); }
  Simulation& operator[](std::uint32_t place);
  /// As if it had never been played.
  void forget(std::uint32_t place);
  /// Each after the one that plays it.
  void for_each(auto visit) const {
    for (const std::unique_ptr<Simulation>& simulation : simulations_) {
      if (simulation) visit(*simulation);
    }
  }

  // These throw `Error` for a name or a number that is not the world's.
  std::uint32_t find_effect(std::string_view name) const;
  std::uint32_t checked_effect(EffectId effect) const;
  std::size_t find_list(std::string_view name) const;
  const List& list(std::size_t index) const;
  /// For what only the scene's own lists allow.
  ListId scene_list(std::size_t index) const;

  std::size_t list_count() const { return lists_.size(); }
  std::size_t add_list(std::string_view name);
  /// For a list whose number a saved world keeps, whether or not it still exists.
  std::size_t reserve_list(std::string_view name);
  /// After a rewind.
  void find_added_lists();
  std::uint32_t load_effect(const std::filesystem::path& file, EffectOptions options);
  const std::vector<Addition>& additions() const { return additions_; }

  /// Call after the sprites of an effect have changed in number.
  void recount(std::uint32_t place);
  std::uint64_t live() const { return effect_sprites_ + scene().state().backend->live(); }
  /// Tells a simulation what the others leave of the world's limit.
  void share_limit(std::uint32_t place) const;

 private:
  struct Layout {
    std::vector<EffectPlace> places;
    Stage stage;
  };

  void take_in_places();

  const Effect& scene_;
  WorldContext& world_;
  std::optional<Layout> own_;  // Once the host has loaded an effect.
  std::vector<Addition> additions_;
  std::vector<List> lists_;
  std::vector<std::uint64_t> counted_sprites_;  // By place.
  std::uint64_t effect_sprites_ = 0;
  std::vector<std::unique_ptr<Simulation>> simulations_;
};

}  // namespace sparkjit
