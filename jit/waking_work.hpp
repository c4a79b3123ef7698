#pragma once

#include "specialise.hpp"

namespace sparkjit::jit {

/// Arithmetic whose results only count in lanes whose wait has just ended, which few vectors have.
struct WakingWork {
  ir::ValueId mask = 0;
  bool is_where_set = true;       // Or where the mask is clear.
  std::vector<ir::ValueId> work;  // In order, with all that it needs apart from the block's values.
  std::vector<ir::ValueId> results;
};

enum class Availability : std::uint8_t {
  in_words,  // It is worked out from words.
  at_hand,   // Before any work on words.
  only_in_bytes,
};

/// Only what is worth a loop of its own. `values` is by value.
std::vector<WakingWork> find_waking_work(const ir::Variant& variant, const std::vector<Availability>& values);

}  // namespace sparkjit::jit
