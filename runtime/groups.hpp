#pragma once

#include <list>
#include <set>

#include "backend.hpp"
#include "block_store.hpp"
#include "named_sprites.hpp"

namespace sparkjit {

/// The blocks that have one code and one set of lists, in draw order.
struct Group {
  CodeId code = 0;
  const ListSet* lists = nullptr;
  std::vector<Block*> blocks;
  std::uint32_t history = 0;  // Past positions that its blocks keep.
  bool untidy = false;
  std::uint64_t wave_of_last_births = 0;
};

/// Owns the order of sprites. Groups are drawn in the order in which they arose, and a group only ever
/// grows at its end, so neither threads nor the instruction set can change that order.
class Groups {
 public:
  Groups(const BackendContext& context, const Schema& schema, BlockStore& store, NamedSprites& named);

  /// Threads may call this at once.
  const ListSet* intern(const ListSet& lists);

  /// After the scene has grown.
  void sync();
  /// Drops the groups of code that is gone.
  void renumber(const Renumbering& ids);
  const std::vector<Group*>& of_list(ListId list) const { return by_list_[list]; }
  const std::list<Group>& all() const { return groups_; }

  /// Before a wave's blocks are adopted.
  void count_wave() { ++waves_; }
  /// Puts a block at the end of its group. A small one is emptied into the last and recycled, and then
  /// this returns false.
  bool adopt(Block& block);
  /// The block that one more sprite with this code and these lists would be added to, if it has room.
  Block* open_block(CodeId code, const ListSet* lists) const;
  void adopt_with_past(Block& block, std::span<const ColumnView> past);
  /// Between waves: notes that a block has lost a lane.
  void note_loss(Block& block);
  /// If it has enough of them. Threads may call this for their own blocks.
  void close_holes(Block& block);
  /// Notes that blocks of the group have lost lanes, or have left.
  void mark_untidy(Group& group);
  /// Lets go of blocks that have left or have no live lane.
  void drop_vacated();
  void merge_small_blocks();
  void tidy() {
    if (untidy_.empty()) return;
    drop_vacated();
    merge_small_blocks();
  }

  void record_positions();

  /// Makes it if there is none.
  Group& group_for(CodeId code, const ListSet* lists);
  /// Adopts a block as it is.
  void put_last(Group& group, Block& block);
  /// Recycles every block, and forgets the groups.
  void clear();

 private:
  Group& group_for(const Block& block) { return group_for(block.code, block.lists); }
  void extend_history(Block& block, const Group& group);
  /// It goes by counts alone, since where blocks end decides the order of births, and encodings vary between
  /// runs.
  bool try_merge(Block& to, Block& from, std::uint32_t fewest_to_stay);

  const BackendContext& context_;
  const Catalog& catalog_;
  const Schema& schema_;
  CodeId known_codes_ = 0;
  bool any_may_join_ = false;
  BlockStore& store_;
  NamedSprites& named_;
  std::set<ListSet> list_sets_;
  tbb::spin_mutex list_sets_mutex_;
  std::list<Group> groups_;
  std::map<std::pair<CodeId, const ListSet*>, Group*> by_key_;
  Group* last_found_ = nullptr;
  std::uint64_t waves_ = 0;
  std::vector<std::vector<Group*>> by_list_;
  std::vector<Group*> with_history_, untidy_;
};

}  // namespace sparkjit
