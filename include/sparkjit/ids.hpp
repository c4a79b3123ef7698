#pragma once

#include <compare>
#include <cstdint>

namespace sparkjit {

/// A sprite that the scene named or the host made. Once it has died, its id is an error to use, and is
/// never given to another.
struct SpriteId {
  std::uint32_t index = 0, generation = 0;

  auto operator<=>(const SpriteId&) const = default;
};

/// An effect that a world can play. It lasts as long as the world, and those restored from its saves.
enum class EffectId : std::uint32_t {};

/// One play of an effect. No number is used twice, and 0 stands for the scene itself.
enum class InstanceId : std::uint64_t {};

}  // namespace sparkjit
