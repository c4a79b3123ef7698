#pragma once

#include "globals.hpp"

namespace sparkjit {

/// The writes to the blackboard that the next step will see. Each program's last write to a name counts,
/// and the greatest of those stands.
class BlackboardWrites {
 public:
  struct Write : NamedValue {
    Word writer = 0;  // Its key.
    std::uint64_t wave = 0;
    std::uint32_t order = 0;  // Among the writes of the writer's run.
  };

  void add(const Write& write) { writes_.push_back(write); }
  /// After a pass outside a step, since a host may never make one.
  void limit_memory(const Symbols& symbols);
  void publish(Globals& globals, Word slot, const Symbols& symbols) {
    if (!writes_.empty()) publish_greatest(globals, slot, symbols);
  }
  /// Those that count so far.
  const std::vector<Write>& last_writes(const Symbols& symbols);

 private:
  void publish_greatest(Globals& globals, Word slot, const Symbols& symbols);
  void find_greatest(const Symbols& symbols);

  std::vector<Write> writes_;
  std::map<NameId, Write> greatest_;
  std::size_t next_limiting_ = 0;
};

}  // namespace sparkjit
