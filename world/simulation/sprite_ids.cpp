#include "sprite_ids.hpp"

#include "diagnostics.hpp"

namespace sparkjit {

SpriteIds::SpriteIds(const Effect& effect, const std::unique_ptr<Backend>& backend) : backend_(backend) {
  std::vector<NameId> names = effect.catalog.symbols.sprites();
  if (effect.catalog.facts->has_instances()) {
    names.insert(names.end(), effect.outer.begin(), effect.outer.end());
    handles_in_a_slot_ = names.size();
  }
  for (const NameId name : names) {
    set_name(name, {static_cast<Handle>(state_.generations.size()), 1});
    state_.generations.push_back(1);
  }
}

void SpriteIds::restore(const State& state) {
  undone_generations_.resize(std::max(undone_generations_.size(), state_.generations.size()));
  std::ranges::transform(state_.generations, undone_generations_, undone_generations_.begin(),
                         std::ranges::max);
  state_ = state;
}

Handle SpriteIds::require(SpriteId sprite) const {
  const Handle handle = living(sprite);
  if (handle == 0) throw Error("this sprite has been destroyed, or is not of this world");
  return handle;
}

SpriteId SpriteIds::find(std::string_view name, const Symbols& symbols) const {
  const NameId id = symbols.find(name);
  if (!symbols.is_sprite(id))
    throw Error(
        (id != 0 ? symbols.fault_as_sprite(id) : std::nullopt).value_or(symbols.unknown_sprite(name)));
  if (living(id) == 0) throw Error("the sprite " + quote(name) + " has been destroyed");
  return id_of(id);
}

void SpriteIds::set_name(NameId name, SpriteId sprite) {
  if (name >= state_.by_name.size()) state_.by_name.resize(name + 1);
  state_.by_name[name] = sprite;
}

Handle SpriteIds::take_handle() {
  auto& [generations, by_name, free, next_search] = state_;
  // Programs destroy sprites without telling us, so their handles are looked for as the table doubles.
  if (free.empty() && generations.size() >= next_search) {
    for (Handle handle = 1; handle < generations.size(); ++handle) {
      if (!backend_->is_alive(handle) && generations[handle] != UINT32_MAX) free.push_back(handle);
    }
    next_search = 2 * (generations.size() - free.size());
  }
  if (free.empty()) {
    free.push_back(generations.size());
    generations.push_back(0);
  }
  const Handle handle = free.back();
  free.pop_back();
  if (handle < undone_generations_.size())
    generations[handle] = std::max(generations[handle], undone_generations_[handle]);
  if (generations[handle] == UINT32_MAX) return take_handle();
  ++generations[handle];
  return handle;
}

void SpriteIds::free_handle(Handle handle) {
  backend_->destroy(handle);
  // A handle whose generations are used up is retired.
  if (handles_in_a_slot_ == 0 && state_.generations[handle] != UINT32_MAX) state_.free.push_back(handle);
}

}  // namespace sparkjit
