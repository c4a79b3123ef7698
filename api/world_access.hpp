#pragma once

// The checks that every call of `World` starts with. Each throws `Error`.

#include "engine.hpp"

namespace sparkjit {

inline Engine& idle(Engine& engine) {
  engine.context().access.require_idle();
  return engine;
}

/// No id of a program or a name is in a caller's hands yet, so the world may collect.
inline Engine& changing(Engine& engine) {
  idle(engine).collect_if_due(engine.scene());
  return engine;
}

inline Engine& readable(Engine& engine) {
  engine.context().access.require_readable();
  return engine;
}

/// For what depends on all of the world's sprites.
inline Engine& settled(Engine& engine) {
  idle(engine).instances().settle();
  return engine;
}

inline SimulationState& scene_of(Engine& engine) { return engine.scene().state(); }

inline ListId scene_list(Engine& engine, std::size_t list) {
  return readable(engine).simulations().scene_list(list);
}

/// For a sprite that is about to be changed.
inline Handle handle_of(Engine& engine, SpriteId sprite) {
  return scene_of(changing(engine)).ids.require(sprite);
}

}  // namespace sparkjit
