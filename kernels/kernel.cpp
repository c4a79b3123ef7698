#include "kernel.hpp"
#include "precompiled.hpp"

namespace sparkjit {

Kernel::Kernel(const Part& lowered, ir::Variant specialised, KernelTarget made_for,
               std::shared_ptr<CompileCounters> totals)
    : part(lowered),
      variant(std::move(specialised)),
      target(made_for),
      plan(variant, lane_ops(target.isa)),
      counters(std::move(totals)),
      paths(*this) {
  if (const KernelFunction function =
          target.precompiled != nullptr ? aot::find(*target.precompiled, variant, target.isa) : nullptr) {
    set_machine_code({function});
    ++counters->kernels;
  }
  for (const ir::Queue& queue : variant.function.queues) queues.push_back({queue, {}});
  for (ir::ValueId id = 0; id < variant.levels.size(); ++id) {
    const ir::Instruction& instruction = variant.function.code[id];
    const bool varies = variant.levels[id] != ir::Level::block;
    if (varies) cost += ir::info(instruction.op).cost;
    // A store to an array comes with one to its base.
    if (instruction.op == ir::Op::store_base) written.push_back(instruction.index);
    if (instruction.op == ir::Op::mark) mark_varies.push_back(varies);
    if (instruction.op == ir::Op::field) queues[instruction.index].field_varies.push_back(varies);
  }
}

}  // namespace sparkjit
