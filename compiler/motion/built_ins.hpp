#pragma once

#include <unordered_map>

#include "term.hpp"

// The forms that the prelude cannot define. Each family is in a forms_*.cpp of its own.
namespace sparkjit::motion {

struct Use;

inline constexpr std::size_t many = SIZE_MAX;

struct BuiltIn {
  std::string_view word;
  std::size_t least, most;
  Term (*expand)(const Use&);
};

std::span<const BuiltIn> flow_forms();
std::span<const BuiltIn> time_forms();
std::span<const BuiltIn> event_forms();
std::span<const BuiltIn> maths_forms();
std::span<const BuiltIn> world_forms();
std::span<const BuiltIn> spawn_forms();
std::span<const BuiltIn> collision_forms();
std::span<const BuiltIn> field_forms();
std::span<const BuiltIn> body_forms();
std::span<const BuiltIn> effect_forms();

const std::unordered_map<std::string_view, BuiltIn>& built_ins();

/// Symbols that start with % are the prelude's own.
inline bool may_name(const Datum& symbol) { return !symbol.word.starts_with('%') || is_in_prelude(symbol); }

/// Null if there is none.
const BuiltIn* find_built_in(const Datum& symbol);

}  // namespace sparkjit::motion
