#include "built_ins.hpp"

namespace sparkjit::motion {

const std::unordered_map<std::string_view, BuiltIn>& built_ins() {
  static const auto by_word = [] {
    std::unordered_map<std::string_view, BuiltIn> all;
    for (const auto family : {flow_forms, time_forms, event_forms, maths_forms, world_forms, spawn_forms,
                              collision_forms, field_forms, body_forms, effect_forms}) {
      for (const BuiltIn& built_in : family()) all.emplace(built_in.word, built_in);
    }
    return all;
  }();
  return by_word;
}

const BuiltIn* find_built_in(const Datum& symbol) {
  const auto found = built_ins().find(symbol.word);
  return found != built_ins().end() && may_name(symbol) ? &found->second : nullptr;
}

}  // namespace sparkjit::motion
