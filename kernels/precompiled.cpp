#include "precompiled.hpp"

#include <fmt/format.h>

#include <algorithm>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "sparkjit/error.hpp"

namespace sparkjit::aot {
namespace {

using ir::Op;

std::uint64_t hash(auto... values) {
  const std::array words{static_cast<std::uint64_t>(values)...};
  return XXH64(words.data(), sizeof words, 0);
}

/// Whether it matters where the instruction stands, and not only what it is computed from.
bool is_ordered(Op op) {
  return ir::info(op).has_effect || op == Op::skip || op == Op::end_skip || op == Op::carry || op == Op::next;
}

}  // namespace

sj_kernels header() { return {{"sparkjit " SPARKJIT_VERSION " format 5"}}; }

std::vector<Isa> instruction_sets_in(const sj_kernels& kernels) {
  if (kernels.maker != header().maker) {
    const std::string maker(kernels.maker.begin(), std::ranges::find(kernels.maker, '\0'));
    throw Error(fmt::format("the kernels were compiled by {}, but this is {}: compile them again",
                            maker.starts_with("sparkjit ") ? maker : "something else",
                            header().maker.data()));
  }
  std::vector<Isa> sets{Isa::sse2, Isa::avx2, Isa::avx512, Isa::neon};
  // A scene without programs has no rows, and runs anywhere.
  if (kernels.row_count == 0) return sets;
  std::erase_if(sets, [&](Isa isa) {
    return std::ranges::count(kernels.rows(), static_cast<std::uint64_t>(isa), &sj_kernels::Row::isa) == 0;
  });
  return sets;
}

std::uint64_t key_of(const ir::Variant& variant) {
  std::uint64_t key = variant.function.marks;
  for (const ir::ColumnUse& use : variant.columns) key = hash(key, use.column, use.before, use.after);
  for (const ir::Queue& queue : variant.function.queues) key = hash(key, queue.fields, queue.in_loop);
  // A value is hashed from the hashes of its inputs, so its place among the others does not count.
  std::vector<std::uint64_t> values(variant.function.code.size());
  for (ir::ValueId id = 0; id < values.size(); ++id) {
    const ir::Instruction& instruction = variant.function.code[id];
    std::uint64_t& value = values[id];
    value = hash(instruction.op, instruction.type, instruction.index, instruction.slot, variant.levels[id]);
    for (const ir::ValueId input : instruction.inputs()) value = hash(value, values[input]);
    if (is_ordered(instruction.op) || instruction.op == Op::answer) value = hash(value, key);
    if (is_ordered(instruction.op)) key = value;
  }
  return key;
}

KernelFunction find(const sj_kernels& kernels, const ir::Variant& variant, Isa isa) {
  const auto rows = std::ranges::equal_range(kernels.rows(), key_of(variant), {}, &sj_kernels::Row::key);
  const auto row = std::ranges::find(rows, static_cast<std::uint64_t>(isa), &sj_kernels::Row::isa);
  return row != rows.end() ? row->function : nullptr;
}

}  // namespace sparkjit::aot
