#pragma once

#include <fmt/format.h>

#include "engine.hpp"

// The checks that every call of `World` starts with. Each throws `Error`.
namespace sparkjit {

inline Engine& idle(Engine& engine) {
  engine.require_idle();
  return engine;
}

/// No id of a program or a name is in a caller's hands yet, so the world may collect.
inline Engine& changing(Engine& engine) {
  idle(engine).collect_if_due();
  return engine;
}

inline Engine& readable(Engine& engine) {
  engine.require_readable();
  return engine;
}

inline ListId checked_list(Engine& engine, std::size_t list) {
  const std::size_t lists = readable(engine).scene.stage.lists.size();
  if (list >= lists) throw Error(fmt::format("there is no list {}: this world has {}", list, lists));
  return list;
}

/// For a sprite that is about to be changed.
inline Handle handle_of(Engine& engine, SpriteId sprite) { return changing(engine).sprites.require(sprite); }

}  // namespace sparkjit
