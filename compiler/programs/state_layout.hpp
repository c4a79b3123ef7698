#pragma once

#include <map>
#include <set>

#include "motion.hpp"

namespace sparkjit::motion {

/// Where a compiled program keeps its state among a block's locals: a resume point for each thread that can
/// be live, and a local for each kept slot. Lifetimes that cannot overlap share a local. All zeros is the
/// start.
class StateLayout {
 public:
  /// The program, or a branch of a `par` or a `race` that waits. Its local holds 1 more than the wait that
  /// it is at, or than the first wait of the `par` or `race` that it is in. For a branch, 0 is finished.
  struct Thread {
    std::uint32_t local = 0;
    std::uint32_t parent = 0;
    Word parent_point = 0;
  };

  explicit StateLayout(const Code& code);

  std::uint32_t locals() const { return locals_; }
  std::uint32_t local_of(const Slot& slot) const { return slot_locals_[slot.kept]; }
  std::uint32_t local_of_branch(const Node& branch) const {
    return threads_[branch_threads_.at(branch.position)].local;
  }
  /// The program's own thread is local 0, which holds this once it has ended.
  Word ended() const { return code_.body.waits.end + 1; }

  /// Between one sprite's locals and the portable form.
  void export_state(std::span<const Word> locals, std::span<Word> state) const;
  void import_state(std::span<const Word> state, std::span<Word> locals) const;

 private:
  struct Pool;

  void allocate(const Node& node, std::uint32_t thread, Pool& pool);
  void allocate_branches(const Node& node, std::uint32_t thread, Pool& pool);
  std::uint32_t take_local(Pool& pool, bool counts_runs = false);

  const Code& code_;
  std::uint32_t locals_ = 1;
  std::set<std::uint32_t> counters_;  // Locals that are shared only among slots that count runs.
  std::vector<Thread> threads_{1};
  std::vector<std::uint32_t> wait_threads_, slot_locals_;
  std::map<std::uint32_t, std::uint32_t> branch_threads_;  // By the branch's position.
};

}  // namespace sparkjit::motion
