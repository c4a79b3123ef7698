#include "loop_plan.hpp"

namespace sparkjit::jit {
namespace {

using ir::Instruction;
using ir::Level;
using ir::Op;
using ir::ValueId;

/// What one vector takes, apart from what is rare.
struct Work {
  std::uint32_t cost = 0, masks = 0, wide_loads = 0, byte_operations = 0;
  bool asks = false, has_ragged_loop = false, has_loop = false, stores_bytes = false,
       needs_live_lanes = false;
};

Work measure(const ir::Variant& variant, const std::vector<bool>& has_byte_form) {
  Work work;
  const std::vector<bool> is_rare = ir::find_rare(variant.function);
  for (ValueId id = 0; id < variant.levels.size(); ++id) {
    const Instruction& instruction = variant.function.code[id];
    const Op op = instruction.op;
    work.asks = work.asks || op == Op::call;
    work.has_loop = work.has_loop || op == Op::loop;
    work.stores_bytes = work.stores_bytes || (op == Op::store_array &&
                                              variant.use_of(instruction.index).after == Encoding::narrow);
    work.has_ragged_loop = work.has_ragged_loop ||
                           (op == Op::push && variant.function.queues[instruction.index].in_loop) ||
                           (op == Op::again && variant.levels[id] == Level::lane);
    if (variant.levels[id] != Level::lane) continue;
    // Rare code still takes time to compile.
    work.cost += is_rare[id] ? ir::info(op).cost / 2U : ir::info(op).cost;
    if (is_rare[id]) continue;
    work.needs_live_lanes = work.needs_live_lanes || op == Op::push || op == Op::again || op == Op::call;
    work.masks += instruction.type == ir::Type::mask ? 1 : 0;
    work.byte_operations += has_byte_form[id] ? 1 : 0;
    if (op == Op::array && variant.use_of(instruction.index).before == Encoding::wide) ++work.wide_loads;
  }
  return work;
}

std::vector<bool> find_byte_forms(const ir::Variant& variant) {
  const std::vector<Instruction>& code = variant.function.code;
  std::vector<bool> is_wanted(code.size()), is_wanted_whole(code.size()), has_byte_form(code.size());
  for (ValueId id = code.size(); id-- > 0;) {
    const Op op = code[id].op;
    has_byte_form[id] = code[id].type == ir::Type::integer && is_wanted[id] && !is_wanted_whole[id] &&
                        (keeps_low_bytes(code[id]) || op == Op::merge) && variant.levels[id] == Level::lane;
    const bool takes_bytes =
        has_byte_form[id] || (op == Op::store_array && variant.use_of(code[id].index).may_be_bytes);
    for (const ValueId input : code[id].inputs()) (takes_bytes ? is_wanted : is_wanted_whole)[input] = true;
  }
  return has_byte_form;
}

std::vector<std::optional<ValueId>> find_late_loads(const ir::Variant& variant) {
  const std::vector<Instruction>& code = variant.function.code;
  std::vector<std::optional<ValueId>> loaded_in(code.size());
  std::vector<bool> is_used(code.size());
  std::vector<ValueId> open;
  for (ValueId id = 0; id < code.size(); ++id) {
    const std::optional<ValueId> outermost = open.empty() ? std::nullopt : std::optional(open[0]);
    for (const ValueId input : code[id].inputs()) {
      if (code[input].op != Op::array) continue;
      const bool is_only_there = (!is_used[input] || loaded_in[input] == outermost) && outermost > input;
      loaded_in[input] = is_only_there ? outermost : std::nullopt;
      is_used[input] = true;
    }
    if (code[id].op == Op::skip) open.push_back(id);
    if (code[id].op == Op::end_skip) open.pop_back();
  }
  return loaded_in;
}

}  // namespace

LoopPlan::LoopPlan(const ir::Variant& variant, Isa isa)
    : is_loaded_late(variant.levels.size()),
      has_byte_form(isa == Isa::avx512 ? find_byte_forms(variant)
                                       : std::vector<bool>(variant.levels.size())) {
  const std::vector<std::optional<ValueId>> loaded_in = find_late_loads(variant);
  for (ValueId id = 0; id < loaded_in.size(); ++id) {
    const std::optional<ValueId> skip = loaded_in[id];
    if (skip) loads_of_skip.emplace(*skip, id);
    is_loaded_late[id] = skip.has_value();
  }
  const Work work = measure(variant, has_byte_form);
  // The processor follows a few arrays by itself. Asking for them then only costs time, as it always does on
  // AVX2.
  prefetches = isa == Isa::avx512 && work.wide_loads >= 7;
  needs_live_lanes = work.needs_live_lanes;
  has_byte_stages = isa == Isa::avx2 && work.stores_bytes && !work.has_loop;
  if (work.has_ragged_loop || has_byte_stages) return;
  // Vectors hide each other's latency. That multiplies the code, and without mask registers it pays only
  // where there are few masks to hold.
  if (work.asks) {
    // A call has room for the widest vector, and much of its cost is the same however full it is.
    vectors_per_round = isa == Isa::avx2 && work.cost <= 600 ? 2 : 1;
  } else if (work.byte_operations >= 4 && work.cost <= 200) {
    vectors_per_round = 4;
  } else if (work.cost >= 12 &&
             (isa == Isa::avx512 ? work.cost <= 800
                                 : isa == Isa::avx2 && work.cost <= 320 && work.masks <= 8)) {
    vectors_per_round = 2;
  }
}

}  // namespace sparkjit::jit
