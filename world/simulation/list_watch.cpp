#include "list_watch.hpp"

namespace sparkjit {
namespace {

void count_members(SimulationState& state, ListId list, NameId name) {
  Word* const counts = &state.globals.word(0, name, name_field::members);
  if (!state.has_instances()) return void(*counts = state.backend->count(list));
  std::fill_n(counts, state.instances.slots.size(), 0);
  state.backend->visit_list(list, [&](const SpriteRun& run) {
    run.for_each_live([&](std::uint32_t lane) { ++counts[run[column::instance].bits(lane)]; });
  });
}

}  // namespace

void watch_lists(SimulationState& state) {
  const Symbols& symbols = state.catalog.symbols;
  for (const std::set<NameId>* names : {&state.counted, &state.collided}) {
    for (const NameId name : *names) {
      if (const std::optional<ListId> list = symbols.list_of(name))
        state.environment.list_changes.watch(*list);
      if (symbols.map_of(name)) state.obstacles.add_map(name);
    }
  }
}

void refresh_lists(SimulationState& state) {
  state.environment.list_changes.take([&](ListId list, const ListChanges::Change& change) {
    const NameId name = state.catalog.symbols.lists()[list];
    if (state.counted.contains(name)) count_members(state, list, name);
    if (state.collided.contains(name)) state.obstacles.update(list, change, *state.backend);
  });
}

}  // namespace sparkjit
