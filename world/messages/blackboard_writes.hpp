#pragma once

#include "exact_sum.hpp"
#include "globals.hpp"

namespace sparkjit {

/// The writes to the blackboard that the next step will see. Each program's last write to a name counts,
/// and the greatest of those stands. Sums are added to that.
class BlackboardWrites {
 public:
  struct Write : NamedValue {
    Word writer = 0;  // Its key.
    std::uint64_t wave = 0;
    std::uint32_t order = 0;  // Among the writes of the writer's run.
  };

  void add(const Write& write) { writes_.push_back(write); }
  /// Writes that are like `greatest`, which has been added, but for their `rows`: all their numbers, and then
  /// all their writers. They are seldom looked at again.
  void add_lesser(const Write& greatest, std::span<const Word> rows);
  ExactSum& sum_for(NameId name) { return sums_[name]; }
  /// After a pass outside a step, since a host may never make one.
  void limit_memory(const Symbols& symbols);
  void publish(Globals& globals, Word slot, const Symbols& symbols) {
    if (!writes_.empty()) publish_greatest(globals, slot, symbols);
    if (!sums_.empty()) publish_sums(globals, slot);
  }
  /// Those that count so far.
  const std::vector<Write>& last_writes(const Symbols& symbols);

  /// Numbers that make up the sums so far.
  std::vector<NamedValue> parts_of_sums() const;

 private:
  struct Lesser {
    Write greatest;
    std::size_t first, count;  // In `lesser_rows_`.
  };

  void publish_sums(Globals& globals, Word slot);
  void publish_greatest(Globals& globals, Word slot, const Symbols& symbols);
  void find_greatest(const Symbols& symbols);

  std::vector<Write> writes_;
  std::vector<Lesser> lesser_;
  std::vector<Word> lesser_rows_;
  std::map<NameId, ExactSum> sums_;
  std::map<NameId, Write> greatest_;
  std::size_t next_limiting_ = 0;
};

}  // namespace sparkjit
