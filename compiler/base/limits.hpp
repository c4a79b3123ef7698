#pragma once

#include <cstdint>

// The limits that the manual states, most of them in docs/scene.md.
namespace sparkjit::limits {

inline constexpr std::uint32_t default_sprites = 1U << 25;
inline constexpr std::uint32_t waves = 1000;
inline constexpr std::uint32_t events = 4096;
inline constexpr std::uint32_t untaken_events = 65'536;
inline constexpr std::uint32_t steps_heard_back = 256;
inline constexpr std::uint32_t faults = 1000;
inline constexpr std::uint32_t nesting = 256;
inline constexpr std::uint32_t expanded_nesting = 768;
inline constexpr std::uint32_t data = 2'000'000;  // Words and forms, in a source or once expanded.
inline constexpr std::uint32_t forms_in_a_load = 10'000'000;
inline constexpr std::uint32_t scripts = 65'536;
inline constexpr std::uint32_t flows = 1024;
inline constexpr std::uint32_t instances = 65'536;
inline constexpr std::uint32_t instance_slots =
    3 * instances;                              // A killed instance keeps its own for a while.
inline constexpr std::uint32_t effects = 1024;  // Counting each place at which one is played.
inline constexpr std::uint32_t effect_nesting = 8;
inline constexpr std::uint32_t prewarm_steps = 100'000;
inline constexpr std::uint32_t names_in_an_effect = 16'384;
inline constexpr std::uint32_t operations = 100'000;
inline constexpr std::uint32_t default_budget = 10'000;
inline constexpr std::uint32_t variables = 1024;
inline constexpr std::uint32_t actuators = 1024;  // Each name of one costs every sprite two properties.

}  // namespace sparkjit::limits
