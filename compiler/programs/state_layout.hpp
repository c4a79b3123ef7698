#pragma once

#include <algorithm>
#include <map>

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

  std::uint32_t locals() const { return uses_.size(); }
  /// The last so many locals are no part of the state: kernels may keep in them what they can work out again.
  std::uint32_t spare_locals() const { return spare_locals_; }
  std::uint32_t local_of(const Slot& slot) const { return slot_locals_[slot.kept]; }
  std::uint32_t local_of_branch(const Node& branch) const {
    return threads_[branch_threads_.at(branch.position)].local;
  }
  /// Whether it holds whole numbers that are likely to fit a byte.
  bool is_small(std::uint32_t local) const { return uses_[local] != Use::any; }
  bool is_counter(std::uint32_t local) const { return uses_[local] == Use::counter; }
  /// How many of its next runs a program is sure to spend only on counting down. `local(n)` gives its locals.
  Word idle_runs(auto local) const {
    const Word point = local(0);
    const std::uint32_t counter = point < idle_points_.size() ? idle_points_[point] : busy;
    if (counter == busy || counter == endless) return counter == busy ? 0 : UINT32_MAX;
    return std::max<std::int32_t>(local(counter), 1) - 1;
  }
  /// The program's own thread is local 0, which holds this once it has ended.
  Word ended() const { return code_.body.waits.end + 1; }

  /// Between one sprite's locals and the portable form.
  void export_state(std::span<const Word> locals, std::span<Word> state) const;
  void import_state(std::span<const Word> state, std::span<Word> locals) const;

 private:
  struct Pool;
  /// A local is shared only among values of one of these kinds.
  enum class Use : std::uint8_t { any, small, counter };
  static Use use_of(const Slot& slot);

  static constexpr std::uint32_t busy = 0, endless = UINT32_MAX;

  bool only_defines(const Node& node) const;
  void find_idle_points(const Node& node);
  void allocate(const Node& node, std::uint32_t thread, Pool& pool);
  void allocate_branches(const Node& node, std::uint32_t thread, Pool& pool);
  std::uint32_t take_local(Pool& pool, Use use);

  const Code& code_;
  std::vector<Use> uses_{Use::small};  // By local.
  std::uint32_t spare_locals_ = 0;
  std::vector<Thread> threads_{1};
  std::vector<std::uint32_t> idle_points_;  // By resume point: the local that counts, `busy` or `endless`.
  std::vector<std::uint32_t> wait_threads_, slot_locals_;
  std::map<std::uint32_t, std::uint32_t> branch_threads_;  // By the branch's position.
};

}  // namespace sparkjit::motion
