#pragma once

#include "event_table.hpp"
#include "flow_table.hpp"
#include "obstacles.hpp"
#include "script_data.hpp"
#include "sprite_ids.hpp"
#include "world_context.hpp"

namespace sparkjit {

/// The data of one effect in one world, which the parts of its `Simulation` work on.
struct SimulationState {
  SimulationState(const Effect& played, std::uint32_t index, SimulationState* around, WorldContext& context,
                  Environment& tables);

  bool has_instances() const { return parent != nullptr; }
  BackendContext backend_context() const { return {effect, catalog, environment, world.options.trails}; }

  /// A property of a living sprite, as a number.
  double read(Handle handle, PropertyId id) const {
    return to_double(backend->get(handle, id), is_float(handle, id));
  }
  void write(Handle handle, PropertyId id, double value);
  bool is_float(Handle handle, PropertyId id) const {
    return catalog.schema.properties()[id].is_float(backend->scalar_type(handle));
  }
  /// Of a sprite's motion program: see `motion::Code::first_unheard`.
  Word first_unheard(Handle sprite) const;

  /// For programs to hear in the next step. Returns what is wrong if there are too many.
  std::optional<std::string> post(Instance& instance, const NamedValue& event, bool is_from_host);
  /// The same, and to the host now. `source` is blamed if there are too many.
  void emit(Instance& instance, const NamedValue& event, std::array<float, 2> at,
            const SourceLocation& source = {}, const ScriptData* sender = nullptr);
  Event to_event(const SentEvent& event) const;

  const Effect& effect;
  std::uint32_t place;
  SimulationState* parent;  // Null for the scene.
  WorldContext& world;
  Environment& environment;
  std::vector<std::uint32_t> child_places;  // By `SceneFacts::effects`.

  Catalog catalog;
  std::unique_ptr<Backend> backend;
  SpriteIds ids{effect, backend};
  InstanceTable instances;
  Globals globals{environment, has_instances()};
  EventTable shown_events{globals, environment};
  FlowTable flows;
  Obstacles obstacles;
  /// The lists and maps that its programs, or those of its effects, count and collide with.
  std::set<NameId> counted, collided;
  std::uint64_t passes = 0;

  // What is being run.
  ScriptData* running_script = nullptr;
  const Call* running_call = nullptr;
  bool is_prewarming = false;
};

}  // namespace sparkjit
