#include "outer_scene.hpp"

#include "list_watch.hpp"

namespace sparkjit {
namespace {

void show_levels(SimulationState& state, std::span<const Word> due) {
  std::array<SimulationState*, limits::effect_nesting> levels{};
  std::size_t count = 0;
  for (SimulationState* around = state.parent; around != nullptr; around = around->parent) {
    if (around->environment.tables[world_table::sizes][size_field::flows] > 0) levels[count++] = around;
  }
  const auto instance_at = [&](const Instance& inner, std::size_t level) -> const Instance& {
    const Instance* instance = &inner;
    for (const SimulationState* at = &state; at != levels[level]; at = at->parent)
      instance = &at->parent->instances[instance->parent];
    return *instance;
  };
  state.flows.show_levels(state.instances, count,
                          [&](const Instance& inner, std::size_t level) -> const Flows& {
                            return instance_at(inner, level).flows;
                          });
  for (std::size_t level = 0; level < count; ++level) {
    const std::uint32_t first = clock_field::first_of_levels + level * level_field::count;
    for (const Word slot : due) {
      const Instance &inner = state.instances[slot], &around = instance_at(inner, level);
      show_frame(state.globals, slot, first, around.frame.inverse().after(inner.frame));
      state.globals.clock(slot, first + level_field::cycle) =
          levels[level]->globals.clock(around.slot, clock_field::cycle);
    }
  }
}

/// A proxy is a sprite of the instance that stands where the outer one does, so that kernels need no other
/// way to see it.
class Proxies {
 public:
  Proxies(SimulationState& state, NameId name) : state_(state), schema_(state.catalog.schema), name_(name) {}

  void show(Word slot, const ResolvedName& outer) {
    const Handle source = outer.owner->ids.living(outer.name, outer.slot),
                 proxy = state_.ids.id_of(name_, slot).index;
    const bool has_proxy = state_.backend->is_alive(proxy);
    if (source == 0 && has_proxy) {
      state_.backend->destroy(proxy);
      state_.backend->unwatch(state_.catalog.facts->scoped(name_, slot));
    }
    if (source == 0) return;
    if (!has_proxy) add(slot, proxy);
    copy_properties(*outer.owner, source, proxy);

    const Frame inward = outer.frame.inverse();
    const auto read = [&](PropertyId id) { return outer.owner->read(source, id); };
    const Frame::Point position = inward.apply(read(property::xpos), read(property::ypos)),
                       velocity = inward.turn(read(property::xvel), read(property::yvel));
    for (PropertyId axis = 0; axis < 2; ++axis) {
      state_.write(proxy, property::xpos + axis, position[axis]);
      state_.write(proxy, property::xvel + axis, velocity[axis]);
    }
    const std::optional<PropertyId> angle = outer.owner->catalog.schema.find("angle");
    state_.write(proxy, *schema_.find("angle"),
                 (angle ? read(*angle) : 0) + outer.owner->instances[outer.slot].placed.angle -
                     state_.instances[slot].placed.angle);
  }

 private:
  void add(Word slot, Handle proxy) {
    std::vector<ColumnView> columns;
    for (const Attribute& attribute : schema_.attributes())
      columns.push_back({.base = starting_value(attribute, {})});
    columns[column::handle].base = proxy;
    columns[column::look].base = state_.effect.plain_look;
    columns[column::instance].base = slot;
    columns[column::of(schema_.origin())].base = static_cast<Word>(Origin::proxy);
    state_.backend->add({.lanes = 1, .columns = columns});
    state_.backend->watch(state_.catalog.facts->scoped(name_, slot), proxy);
  }

  /// Those that both files have, and that mean the same in any frame.
  void copy_properties(SimulationState& owner, Handle source, Handle proxy) {
    if (pairs_.empty()) {
      for (PropertyId id = 0; id < schema_.properties().size(); ++id) {
        const Attribute& ours = schema_.properties()[id];
        const std::optional<PropertyId> theirs = owner.catalog.schema.find(ours.name);
        if (theirs && !ours.is_hidden() && ours.type != PropertyType::by_program &&
            ours.type == owner.catalog.schema.properties()[*theirs].type)
          pairs_.emplace_back(id, *theirs);
      }
    }
    for (const auto& [ours, theirs] : pairs_) {
      const Word word = owner.backend->get(source, theirs);
      const bool is_name = schema_.properties()[ours].type == PropertyType::name;
      state_.backend->set(
          proxy, ours, is_name ? state_.catalog.symbols.intern(owner.catalog.symbols.spelling(word)) : word);
    }
  }

  SimulationState& state_;
  const Schema& schema_;
  NameId name_;
  std::vector<std::pair<PropertyId, PropertyId>> pairs_;
};

}  // namespace

ResolvedName resolve_outer(SimulationState& state, Word slot, NameId name) {
  ResolvedName found{&state, slot, name};
  for (; found.owner->parent != nullptr && found.owner->catalog.symbols.is_outer(found.name);
       found.owner = found.owner->parent) {
    found.name = found.owner->parent->catalog.symbols.find(found.owner->catalog.symbols.spelling(found.name));
    found.slot = found.owner->instances[found.slot].parent;
  }
  if (found.owner != &state)
    found.frame = found.owner->instances[found.slot].frame.inverse().after(state.instances[slot].frame);
  return found;
}

void watch_outer_lists(SimulationState& state) {
  for (const NameId name : state.effect.outer) {
    SimulationState* owner = &state;
    const std::string& spelling = state.catalog.symbols.spelling(name);
    while (owner->parent != nullptr && owner->catalog.symbols.is_outer(owner->catalog.symbols.find(spelling)))
      owner = owner->parent;
    if (state.counted.contains(name)) owner->counted.insert(owner->catalog.symbols.find(spelling));
    if (state.collided.contains(name)) owner->collided.insert(owner->catalog.symbols.find(spelling));
    watch_lists(*owner);
  }
}

void show_outer_scenes(SimulationState& state, std::span<const Word> due) {
  show_levels(state, due);
  for (const NameId name : state.effect.outer) {
    Proxies proxies(state, name);
    const bool is_counted = state.counted.contains(name);
    for (const Word slot : due) {
      const ResolvedName outer = resolve_outer(state, slot, name);
      if (slot == due.front()) refresh_lists(*outer.owner);
      if (is_counted)
        state.globals.word(slot, name, name_field::members) =
            outer.owner->globals.word(outer.slot, outer.name, name_field::members);
      proxies.show(slot, outer);
    }
  }
}

}  // namespace sparkjit
