#pragma once

// The options and results of playing effects in a `World`.

#include <array>
#include <optional>
#include <string>

#include "sparkjit/ids.hpp"
#include "sparkjit/stage.hpp"
#include "sparkjit/value.hpp"

namespace sparkjit {

/// As the keys of an `[[effect]]`.
struct EffectOptions {
  std::string name;                 ///< By default, the file's without its ending.
  std::string above;                ///< The list that it is drawn just over. By default, all of them.
  std::uint32_t max_instances = 0;  ///< A further play kills the oldest. 0 for no such limit.
};

struct PlayOptions {
  std::array<float, 2> at{};  ///< Where its anchor goes.
  float angle = 0;            ///< Radians, clockwise.
  float scale = 1;
  Color tint;                         ///< Multiplies its colours.
  std::optional<std::uint64_t> seed;  ///< By default, drawn from the world's seed and the count of plays.
  Values parameters;
  /// It follows this sprite, and stops when that dies. `at` and `angle` are then in the sprite's frame.
  std::optional<SpriteId> attach;
  std::string name;  ///< For commands to find it by.
};

/// What is left out stays as it is.
struct InstanceMove {
  std::optional<std::array<float, 2>> at;
  std::optional<float> angle;
  std::optional<Color> tint;
};

enum class InstanceState { playing, paused, stopping, finished };

}  // namespace sparkjit
