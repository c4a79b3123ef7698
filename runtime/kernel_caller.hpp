#pragma once

#include "storage.hpp"

namespace sparkjit {

/// Calls kernels, and holds what they leave until the next call. One for each thread.
class KernelCaller {
 public:
  explicit KernelCaller(Storage& storage) : storage_(storage) {}

  /// Finds a kernel for the block, and gives the block the columns that it needs.
  const Kernel& prepare(Block& block, CodeId code, std::uint32_t part);

  void call(const Kernel& kernel, Block& block, CodeId code) {
    if (marks_.size() < kernel.mark_varies.size() * mask_words)
      marks_.resize(kernel.mark_varies.size() * mask_words);
    if (!kernel.queues.empty()) open_queues(kernel, block.lanes);
    const Call call{{block.columns.data(), block.live().words, storage_.tables.data(), marks_.data(),
                     queues_.data(), block.lanes, ask, kernel.machine_code.parameters.data()},
                    &storage_.outside,
                    code};
    kernel.machine_code.function(&call);
  }

  std::uint64_t* marks() { return marks_.data(); }
  std::uint32_t rows(std::size_t queue) const { return queues_[queue].count; }
  ColumnView field(const Kernel& kernel, std::size_t queue, std::uint32_t field) const {
    const Word* const values = queues_[queue].data + std::size_t{field} * queues_[queue].capacity;
    return kernel.queues[queue].field_varies[field] ? ColumnView{values, 0, 4}
                                                    : ColumnView{.base = values[0]};
  }
  /// Rows that were pushed in a loop come round by round, in an order that depends on the vector's width.
  void sort_by_lane(const Kernel& kernel, std::size_t queue);

 private:
  struct Call : KernelCall {
    Outside* outside;
    CodeId code;
  };

  struct QueueMemory {
    std::vector<Word> words;
    std::uint32_t fields = 0;
    std::uint64_t most_rows = 0;  // Beyond these, rows may be dropped.
  };

  void open_queues(const Kernel& kernel, std::uint32_t lanes);
  static void ask(const KernelCall* call, std::uint32_t site, std::uint32_t bits, CallRow* rows);
  static void grow(QueueBuffer* queue);

  Storage& storage_;
  std::vector<std::uint64_t> marks_;
  std::vector<QueueBuffer> queues_;
  std::vector<QueueMemory> memories_;
  std::vector<std::uint64_t> sort_keys_;
  std::vector<Word> sorted_;
};

}  // namespace sparkjit
