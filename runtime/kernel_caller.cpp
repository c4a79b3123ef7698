#include "kernel_caller.hpp"

namespace sparkjit {

const Kernel& KernelCaller::prepare(Block& block, CodeId code, std::uint32_t part) {
  const PartId id{code, part, storage_.scalar_type(block)};
  BlockStore& store = storage_.blocks;
  if (part == 0 && block.lanes >= small_block) {
    for (const ColumnId column : storage_.kernels.byte_columns(id)) {
      if (block.columns[column].encoding == Encoding::wide)
        store.narrow_from(block, block.columns[column], 0);
    }
  }
  for (;;) {
    const Kernel* const known =
        block.is_restored ? storage_.kernels.compiled_kernel(id, block.columns, block.lanes) : nullptr;
    const Kernel& kernel =
        known != nullptr ? *known : storage_.kernels.kernel(id, block.columns, block.lanes);
    if (std::ranges::all_of(kernel.columns, [&](const ir::ColumnUse& use) { return fit(block, use); }))
      return kernel;
  }
}

const Kernel* KernelCaller::find_path(const Kernel& general, Block& block) {
  const KernelPolicy& policy = storage_.policy;
  const std::uint64_t lanes = policy.any_path_is_hot ? HotPaths::lanes_until_hot : block.lanes;
  const Kernel* const chooser = general.paths.chooser(lanes);
  if (chooser == nullptr) return nullptr;
  // The general kernel's machine code is faster than evaluating any other.
  const bool is_evaluated = policy.machine_code(general) == nullptr;
  const auto is_ready = [&](const Kernel& kernel) {
    return is_evaluated || (policy.target.precompiled != nullptr ? kernel.machine_code()
                                                                 : policy.machine_code(kernel)) != nullptr;
  };
  if (!is_ready(*chooser)) return nullptr;
  Word path = 0;
  QueueBuffer result{.data = &path};
  KernelCall call{.columns = block.columns.data(),
                  .tables = storage_.tables.data(),
                  .queues = &result,
                  .is_unchanged = block.is_unchanged};
  run(*chooser, call);
  const Kernel* const fitting = general.paths.kernel_for(path, lanes);
  return fitting != nullptr && is_ready(*fitting) ? fitting : nullptr;
}

/// Returns false if the column had to be made wider than the kernel wants it.
bool KernelCaller::fit(Block& block, const ir::ColumnUse& use) {
  BlockStore& store = storage_.blocks;
  Column& column = block.columns[use.column];
  if (use.before == Encoding::narrow && !use.has_base && !store.narrow_from(block, column, 0)) {
    store.widen(block, column, Encoding::wide);
    return false;
  }
  if (column.encoding < use.before) store.widen(block, column, use.before);
  if (column.encoding == Encoding::wide && !use.has_base && column.base != 0)
    store.ops().add(column.words(), block.lanes, std::exchange(column.base, 0));
  if (column.encoding < use.after) store.add_array(block, column);
  return true;
}

void KernelCaller::open_queues(const Kernel& kernel, std::uint32_t lanes) {
  if (queues_.size() < kernel.queues.size()) {
    queues_.resize(kernel.queues.size());
    memories_.resize(kernel.queues.size());
  }
  const std::uint32_t capacity = lanes + widest_round;
  for (std::size_t n = 0; n < kernel.queues.size(); ++n) {
    QueueMemory& memory = memories_[n];
    memory.fields = kernel.queues[n].fields;
    // Each spawn has a child, so this many already make the wave refuse its births.
    memory.most_rows =
        kernel.queues[n].kind == ir::QueueKind::spawn ? storage_.environment.max_sprites + 1 : UINT64_MAX;
    if (memory.words.size() < memory.fields * capacity)
      memory.words.resize(std::bit_ceil(memory.fields * capacity));
    queues_[n] = {memory.words.data(), 0, capacity, grow, &memory};
  }
}

void KernelCaller::sort_by_lane(const Kernel& kernel, std::size_t queue) {
  const QueueBuffer& buffer = queues_[queue];
  const std::uint32_t lane_field = kernel.queues[queue].fields - 1;
  const ColumnView lanes = field(kernel, queue, lane_field);
  sort_keys_.resize(buffer.count);
  for (std::uint32_t row = 0; row < buffer.count; ++row)
    sort_keys_[row] = std::uint64_t{lanes.bits(row)} << 32 | row;
  if (std::ranges::is_sorted(sort_keys_)) return;
  std::ranges::sort(sort_keys_);
  sorted_.resize(buffer.count);
  for (std::size_t n = 0; n < lane_field; ++n) {
    if (!kernel.queues[queue].field_varies[n]) continue;
    Word* const values = buffer.data + n * buffer.capacity;
    std::ranges::transform(sort_keys_, sorted_.begin(),
                           [&](std::uint64_t key) { return values[static_cast<Word>(key)]; });
    std::ranges::copy(sorted_, values);
  }
}

void KernelCaller::ask(const KernelCall* call, std::uint32_t site, std::uint32_t bits, CallRow* rows) {
  const auto& ours = static_cast<const Call&>(*call);
  ours.environment->answer(ours.code, site, bits, rows);
}

void KernelCaller::grow(QueueBuffer* queue) {
  QueueMemory& memory = *static_cast<QueueMemory*>(queue->owner);
  const std::size_t old_capacity = queue->capacity;
  if (old_capacity / 2 > memory.most_rows && old_capacity >= 4 * widest_round) {
    queue->count = memory.most_rows;
    return;
  }
  queue->capacity *= 2;
  memory.words.resize(std::max(memory.words.size(), 2 * old_capacity * memory.fields));
  queue->data = memory.words.data();
  for (std::size_t field = memory.fields - 1; field > 0; --field) {
    std::copy_n(queue->data + field * old_capacity, old_capacity, queue->data + field * queue->capacity);
  }
}

}  // namespace sparkjit
