#include "kernel_caller.hpp"

namespace sparkjit {

const Kernel& KernelCaller::prepare(Block& block, CodeId code, std::uint32_t part) {
  const Kernel& kernel = storage_.kernels.kernel(code, part, storage_.numbers(block), block);
  for (const ir::ColumnUse& use : kernel.columns) {
    Column& column = block.columns[use.column];
    if (column.form < use.before) storage_.blocks.widen(block, column, use.before);
    if (column.form < use.after) storage_.blocks.add_array(block, column);
  }
  return kernel;
}

void KernelCaller::open_queues(const Kernel& kernel, std::uint32_t lanes) {
  if (queues_.size() < kernel.queues.size()) {
    queues_.resize(kernel.queues.size());
    memories_.resize(kernel.queues.size());
  }
  const std::uint32_t capacity = lanes + 2 * widest_vector;
  for (std::size_t n = 0; n < kernel.queues.size(); ++n) {
    QueueMemory& memory = memories_[n];
    memory.fields = kernel.queues[n].fields;
    if (memory.words.size() < memory.fields * capacity)
      memory.words.resize(std::bit_ceil(memory.fields * capacity));
    queues_[n] = {memory.words.data(), 0, capacity, grow, &memory};
  }
}

void KernelCaller::grow(QueueBuffer* queue) {
  QueueMemory& memory = *static_cast<QueueMemory*>(queue->owner);
  const std::size_t old_capacity = queue->capacity;
  queue->capacity *= 2;
  memory.words.resize(std::max(memory.words.size(), 2 * old_capacity * memory.fields));
  queue->data = memory.words.data();
  for (std::size_t field = memory.fields - 1; field > 0; --field) {
    std::copy_n(queue->data + field * old_capacity, old_capacity, queue->data + field * queue->capacity);
  }
}

}  // namespace sparkjit
