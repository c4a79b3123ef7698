#include "simulation_state.hpp"

#include <fmt/format.h>

#include "diagnostics.hpp"

namespace sparkjit {
namespace {

bool flows_may_differ(const Effect& effect, const SimulationState* parent) {
  return parent != nullptr &&
         (effect.catalog.needs.changes_flows || flows_may_differ(parent->effect, parent->parent));
}

}  // namespace

SimulationState::SimulationState(const Effect& played, std::uint32_t index, SimulationState* around,
                                 WorldContext& context, Environment& tables)
    : effect(played),
      place(index),
      parent(around),
      world(context),
      environment(tables),
      catalog(effect.catalog),
      flows(environment, flows_may_differ(effect, parent)),
      obstacles(effect, catalog, world.options.backend != BackendKind::interpreter) {
  std::vector<Word>&zones = environment.tables[world_table::zones],
  &sizes = environment.tables[world_table::sizes];
  for (const auto& zone : effect.zones) zones.insert(zones.end() - 1, zone.begin(), zone.end());
  sizes.resize(size_field::first_of_levels + 2 * limits::effect_nesting + 1);
  sizes[size_field::zones] = effect.zones.size();
  environment.max_sprites = world.max_sprites;
}

void SimulationState::write(Handle handle, PropertyId id, double value) {
  const Word word = to_word(value, is_float(handle, id));
  backend->set(handle, id, id == property::frame ? reduced_frame(word, backend->facts(handle).frames) : word);
}

Word SimulationState::first_unheard(Handle sprite) const {
  const motion::Code* const code = catalog.programs.tree_of(backend->facts(sprite).program);
  return code != nullptr && code->first_unheard ? backend->get_slot(sprite, *code->first_unheard) : 0;
}

std::optional<std::string> SimulationState::post(Instance& instance, const NamedValue& event,
                                                 bool is_from_host) {
  if (!catalog.needs.heard_events.contains(event.name) || instance.events.post(event, is_from_host))
    return std::nullopt;
  return fmt::format("programs get at most {} events named {} in one step", limits::events,
                     quote(catalog.symbols.spelling(event.name)));
}

void SimulationState::emit(Instance& instance, const NamedValue& event, std::array<float, 2> at,
                           const SourceLocation& source, const ScriptData* sender) {
  if (has_instances()) {
    const auto [x, y] = instance.frame.apply(at[0], at[1]);
    at = {static_cast<float>(x), static_cast<float>(y)};
  }
  const SentEvent sent{event, at[0], at[1], place, instance.id};
  world.events.add(sent);
  if (sender != nullptr) {
    for (const auto& [name, listener] : sender->listeners) {
      if (name == event.name) world.listeners_due.emplace_back(std::bind_front(listener, to_event(sent)));
    }
  }
  if (const std::optional<std::string> fault = post(instance, event, false))
    world.faults.add(source, *fault + ", and miss the rest");
}

Event SimulationState::to_event(const SentEvent& event) const {
  return {catalog.symbols.spelling(event.name), to_value(event.value, catalog.symbols), event.xpos,
          event.ypos, InstanceId{event.instance}};
}

}  // namespace sparkjit
