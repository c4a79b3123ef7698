#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <stdexcept>
#include <utility>

#include "sparkjit/sparkjit.h"
#include "sparkjit/view.hpp"
#include "sparkjit/world.hpp"

// What every C call needs: checks of its arguments, and a way to turn exceptions into statuses.

/// A stage as C sees it. It points into the one that it is made from.
struct ShownStage {
  explicit ShownStage(const sparkjit::Stage& from);
  ShownStage(const ShownStage&) = delete;
  ShownStage& operator=(const ShownStage&) = delete;

  std::vector<sj_list_style> lists;
  std::vector<sj_look> looks;
  std::vector<sj_list> draw_order;
  sj_stage stage{};
};

struct sj_scene {
  sparkjit::Scene scene;
  ShownStage shown{scene.stage()};
};

/// A world, and the storage behind the pointers that its calls give out.
struct sj_world {
  struct ShownList {
    std::vector<sj_block> blocks;
    std::vector<sj_column> columns;
  };

  std::string message, text;
  int open_calls = 0;
  std::vector<sparkjit::Event> events;
  std::vector<sj_event> shown_events;
  std::vector<sj_instance> event_instances;
  std::optional<ShownStage> shown_stage;
  std::map<sj_list, ShownList> shown_lists;
  std::map<sj_script, sparkjit::Script> scripts;
  std::optional<std::array<float, 2>> camera_move;
  sparkjit::WorldOptions options;
  sparkjit::World world;  // Last, since it calls the host as it ends, and the host may call back.

  const char* keep(std::string given) { return (text = std::move(given)).c_str(); }
};

namespace sparkjit::capi {

/// A refusal that has a status of its own.
struct Failure : std::runtime_error {
  Failure(sj_status kind, const std::string& reason) : runtime_error(reason), status(kind) {}
  sj_status status;
};

/// Inside a `catch`: the status of what was caught. Its reason goes to `message`.
sj_status caught(std::string& message) noexcept;
/// The same, for a host that frees the message. It may be null.
sj_status caught(char** message) noexcept;

[[noreturn]] void refuse_null(const char* argument);

template <class Pointee>
Pointee& required(Pointee* pointer, const char* argument) {
  if (pointer == nullptr) refuse_null(argument);
  return *pointer;
}

inline const char* text_of(const char* text, const char* argument) { return &required(text, argument); }

template <class Item>
std::span<Item> items_of(Item* items, std::size_t count, const char* argument) {
  return {count == 0 ? items : &required(items, argument), count};
}

template <class Options>
Options or_defaults(const Options* options) {
  return options != nullptr ? *options : Options{};
}

/// For C constants that count from 0 in the order of a C++ enumeration.
template <class Enum>
Enum constant(std::int32_t value, Enum last, const char* argument) {
  if (value < 0 || value > static_cast<std::int32_t>(last)) {
    throw Failure(SJ_BAD_ARGUMENT, std::to_string(value) + " is none of the constants for " + argument);
  }
  return static_cast<Enum>(value);
}

/// Calls `call(World&)`.
sj_status on_world(sj_world* world, auto call) noexcept {
  if (world == nullptr) return SJ_BAD_ARGUMENT;
  sj_status status = SJ_OK;
  ++world->open_calls;
  try {
    call(world->world);
  } catch (...) {
    status = caught(world->message);
  }
  --world->open_calls;
  return status;
}

/// For calls that have no world to keep their message.
sj_status with_message(char** message, auto call) noexcept {
  if (message != nullptr) *message = nullptr;
  try {
    call();
    return SJ_OK;
  } catch (...) {
    return caught(message);
  }
}

inline SpriteId id_of(sj_sprite sprite) {
  return {static_cast<std::uint32_t>(sprite), static_cast<std::uint32_t>(sprite >> 32)};
}
inline sj_sprite handle_of(SpriteId id) { return sj_sprite{id.generation} << 32 | id.index; }

Value to_value(const sj_value& value);
/// A name points into `value`.
sj_value to_c(const Value& value);
/// A name is kept by the world.
inline sj_value to_c(const Value& value, sj_world& keeper) {
  sj_value shown = to_c(value);
  if (shown.name != nullptr) shown.name = keeper.keep(shown.name);
  return shown;
}

/// The scene's own for null.
View to_view(const sj_world& world, const sj_view* view);

/// Something that draws one world.
template <class Drawer>
struct ForWorld {
  Drawer drawer;
  const sj_world* world;
};

/// A drawer holds its world's looks, and a painter knows its blocks by versions that only one world keeps
/// apart.
template <class Drawer>
Drawer& drawer_for(const sj_world* world, ForWorld<Drawer>* given, const char* argument) {
  if (required(given, argument).world != world)
    throw Error(std::string("this ") + argument + " was made for another world");
  return given->drawer;
}

Bridge to_bridge(const sj_scene_options& options);

}  // namespace sparkjit::capi
