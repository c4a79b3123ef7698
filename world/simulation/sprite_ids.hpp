#pragma once

#include "backend.hpp"
#include "sparkjit/ids.hpp"

namespace sparkjit {

/// Which sprite each id and name stands for. Ids are handles with a generation, so that one that is stale
/// cannot reach a handle's next sprite. Each instance of an effect has a fixed range of handles instead.
class SpriteIds {
 public:
  struct State {
    std::vector<std::uint32_t> generations{0};  // By handle.
    std::vector<SpriteId> by_name;              // With instances: for the first one.
    std::vector<Handle> free;
    std::size_t next_search = 64;  // The size of the table at which to look for more that are free.
  };

  /// The effect's named sprites have the first handles, and its `outer` names the next.
  SpriteIds(const Effect& effect, const std::unique_ptr<Backend>& backend);

  const State& state() const { return state_; }
  /// Generations that were given out since are never given again.
  void restore(const State& state);

  /// For each instance; 0 without instances.
  std::uint32_t handles_in_a_slot() const { return handles_in_a_slot_; }
  SpriteId id_of(NameId name, Word slot = 0) const {
    const SpriteId first = name < state_.by_name.size() ? state_.by_name[name] : SpriteId{};
    return {first.index == 0 ? 0 : first.index + slot * handles_in_a_slot_, first.generation};
  }
  SpriteId id_of_handle(Handle handle) const { return {handle, state_.generations[handle]}; }
  /// 0 if it is dead.
  Handle living(SpriteId sprite) const {
    const bool is_current =
        handles_in_a_slot_ != 0 ||
        (sprite.index < state_.generations.size() && state_.generations[sprite.index] == sprite.generation);
    return is_current && backend_->is_alive(sprite.index) ? sprite.index : 0;
  }
  Handle living(NameId name, Word slot = 0) const { return living(id_of(name, slot)); }
  /// Throws `Error` if it is dead.
  Handle require(SpriteId sprite) const;
  /// Throws `Error` unless a living sprite has that name.
  SpriteId find(std::string_view name, const Symbols& symbols) const;

  void set_name(NameId name, SpriteId sprite);
  Handle take_handle();
  /// Destroys the sprite too.
  void free_handle(Handle handle);

 private:
  const std::unique_ptr<Backend>& backend_;
  State state_;
  std::vector<std::uint32_t> undone_generations_;  // By handle: the last that a rewind took back.
  std::uint32_t handles_in_a_slot_ = 0;
};

}  // namespace sparkjit
