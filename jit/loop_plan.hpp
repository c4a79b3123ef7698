#pragma once

#include <map>

#include "sparkjit/options.hpp"
#include "specialise.hpp"

namespace sparkjit::jit {

/// Whether the low byte of its result follows from the low bytes of its arguments.
inline bool keeps_low_bytes(const ir::Instruction& instruction) {
  return instruction.type == ir::Type::integer &&
         (instruction.op == ir::Op::select || instruction.op == ir::Op::add || instruction.op == ir::Op::sub);
}

/// How a variant's loop over the lanes is made on one instruction set. No choice here changes a result.
struct LoopPlan {
  LoopPlan(const ir::Variant& variant, Isa isa);

  unsigned vectors_per_round = 1;
  bool prefetches = false;
  bool needs_live_lanes = false;  // In each round. Otherwise rare code loads them where it asks.
  bool has_byte_stages = false;   // See `ByteStages`.
  /// By value: a column that only one skip needs, and is loaded there.
  std::vector<bool> is_loaded_late;
  std::multimap<ir::ValueId, ir::ValueId> loads_of_skip;
  /// By value: its low byte is worked out from the low bytes of its arguments, for a column of bytes.
  std::vector<bool> has_byte_form;
};

}  // namespace sparkjit::jit
