#include "variants.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "storage.hpp"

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

ir::Variant LoweredPart::wide_variant(bool wide_indices) const {
  const std::vector<Form> forms = wide_forms(ir::touched_columns(function), wide_indices);
  return ir::specialise(function, ir::plan_columns(function, forms, part == 0));
}

void for_each_part(const SceneData& scene, CodeId first,
                   const std::function<void(const LoweredPart&)>& visit) {
  const Programs& programs = scene.programs;
  const Layout layout = Storage::layout_of(scene);
  for (CodeId code = first; code < programs.code_count(); ++code) {
    for (std::uint32_t part = 0; part < count_parts(programs.code(code)); ++part) {
      if (!is_kernel(programs.code(code), part)) continue;
      for (const Numbers numbers : {Numbers::integers, Numbers::floats}) {
        // A newborn holds what its prototype holds, which the host may change.
        if (part > 0 || numbers == programs.numbers_of_code(code))
          visit({code, part, numbers, lower(scene, code, part, numbers, layout).function});
      }
    }
  }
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

}  // namespace sparkjit::aot
