#pragma once

#include "noticeboard.hpp"

namespace sparkjit {

/// The writes to the blackboard that the next step will see. Each program's last write to a name counts,
/// and the greatest of those stands.
class BlackboardWrites {
 public:
  struct Write : NamedValue {
    Word writer = 0;  // Its key.
    std::uint32_t wave = 0, order = 0;
  };

  explicit BlackboardWrites(const Symbols& symbols) : symbols_(symbols) {}

  /// `order` counts the writes of the writer's run.
  void add(const NamedValue& entry, Word writer, std::uint32_t order) {
    writes_.push_back({entry, writer, wave_, order});
  }
  void end_wave() { ++wave_; }
  /// After a pass outside a step, since a host may never make one.
  void limit_memory();
  void publish(Noticeboard& board) {
    if (!writes_.empty()) publish_greatest(board);
  }

  /// Those that count so far.
  const std::vector<Write>& last_writes();

 private:
  void publish_greatest(Noticeboard& board);
  void find_greatest();

  const Symbols& symbols_;
  std::vector<Write> writes_;
  std::map<NameId, Write> greatest_;
  std::uint32_t wave_ = 0;
  std::size_t next_limiting_ = 0;
};

}  // namespace sparkjit
