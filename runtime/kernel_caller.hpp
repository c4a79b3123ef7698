#pragma once

#include "evaluator.hpp"
#include "storage.hpp"

namespace sparkjit {

/// Calls kernels, and holds what they leave until the next call. One for each thread.
class KernelCaller {
 public:
  explicit KernelCaller(Storage& storage)
      : storage_(storage),
        evaluator_(storage.blocks.ops()),
        calls_to_evaluate_(storage.policy.evaluated_calls) {}

  /// Finds a kernel for the block, and gives the block the columns that it needs.
  const Kernel& prepare(Block& block, CodeId code, std::uint32_t part);

  /// A kernel that is made for the path that the block takes in this run, or null if none is ready.
  const Kernel* for_path(const Kernel& general, Block& block) {
    const bool pays = std::uint64_t{block.lanes} * general.cost >= least_work_for_a_path;
    return pays || storage_.policy.any_path_is_hot ? find_path(general, block) : nullptr;
  }

  /// Only the `running` lanes leave rows and make calls, but the columns change in all.
  void call(const Kernel& kernel, Block& block, CodeId code, const Lanes& running) {
    if (marks_.size() < kernel.mark_varies.size() * mask_words)
      marks_.resize(kernel.mark_varies.size() * mask_words);
    if (!kernel.queues.empty()) open_queues(kernel, block.lanes);
    Call call{{block.columns.data(), running.words, storage_.tables.data(), marks_.data(), queues_.data(),
               block.lanes, ask, nullptr, block.is_unchanged},
              &storage_.environment,
              code};
    run(kernel, call);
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
  /// Lanes times their cost. Below this, finding the path takes what it would save.
  static constexpr std::uint64_t least_work_for_a_path = 4000;

  struct Call : KernelCall {
    Environment* environment;
    CodeId code;
  };

  struct QueueMemory {
    std::vector<Word> words;
    std::uint32_t fields = 0;
    std::uint64_t most_rows = 0;  // Beyond these, rows may be dropped.
  };

  const Kernel* find_path(const Kernel& general, Block& block);
  bool fit(Block& block, const ir::ColumnUse& use);
  void run(const Kernel& kernel, KernelCall& call) {
    const MachineCode* const machine_code =
        calls_to_evaluate_ == 0 ? storage_.policy.machine_code(kernel) : nullptr;
    if (machine_code != nullptr) {
      call.parameters = machine_code->parameters.data();
      return machine_code->function(&call);
    }
    calls_to_evaluate_ -= calls_to_evaluate_ > 0 ? 1 : 0;
    evaluator_.run(kernel.plan, call);
  }
  void open_queues(const Kernel& kernel, std::uint32_t lanes);
  static void ask(const KernelCall* call, std::uint32_t site, std::uint32_t bits, CallRow* rows);
  static void grow(QueueBuffer* queue);

  Storage& storage_;
  Evaluator evaluator_;
  std::uint64_t calls_to_evaluate_;
  std::vector<std::uint64_t> marks_;
  std::vector<QueueBuffer> queues_;
  std::vector<QueueMemory> memories_;
  std::vector<std::uint64_t> sort_keys_;
  std::vector<Word> sorted_;
};

}  // namespace sparkjit
