#include "groups.hpp"

namespace sparkjit {
namespace {

/// Whether a running sprite, and not only its clones, may join a list.
bool runner_may_join(const Code& code) {
  return std::ranges::count(named_changes(code, false), Change::Kind::join, &Change::kind) > 0;
}

}  // namespace

Groups::Groups(const BackendContext& context, const Schema& schema, BlockStore& store, NamedSprites& named)
    : context_(context), catalog_(context.catalog), schema_(schema), store_(store), named_(named) {}

void Groups::clear() {
  tidy();
  for (const Group& group : groups_) {
    for (Block* block : group.blocks) store_.recycle(*block);
  }
  groups_.clear();
  last_found_ = nullptr;
  by_key_.clear();
  with_history_.clear();
  for (std::vector<Group*>& groups : by_list_) groups.clear();
}

void Groups::sync() {
  by_list_.resize(catalog_.symbols.lists().size());
  for (; known_codes_ < catalog_.programs.code_count(); ++known_codes_)
    any_may_join_ |= runner_may_join(catalog_.programs.code(known_codes_));
}

void Groups::renumber(const Renumbering& ids) {
  tidy();
  const auto is_gone = [&](const Group* group) { return group->code != 0 && ids.codes[group->code] == 0; };
  for (std::vector<Group*>& groups : by_list_) std::erase_if(groups, is_gone);
  std::erase_if(with_history_, is_gone);
  last_found_ = nullptr;
  groups_.remove_if([&](const Group& group) { return is_gone(&group); });
  by_key_.clear();
  for (Group& group : groups_) {
    group.code = ids.codes[group.code];
    by_key_[{group.code, group.lists}] = &group;
    for (Block* block : group.blocks) {
      block->code = group.code;
      Column& programs = block->columns[column::program];
      if (programs.encoding == Encoding::wide) {
        // Any lane tells its block's code, so a dead one whose program is gone takes that of another.
        const std::span<Word> lanes(programs.words(), block->lanes);
        for (Word& program : lanes) program = ids.programs[programs.base + program];
        std::ranges::replace(lanes, 0U, std::ranges::max(lanes));
      }
      programs.base = programs.encoding == Encoding::wide ? 0 : ids.programs[programs.base];
    }
  }
  known_codes_ = catalog_.programs.code_count();
}

const ListSet* Groups::intern(const ListSet& lists) {
  const tbb::spin_mutex::scoped_lock lock(list_sets_mutex_);
  return &*list_sets_.insert(lists).first;
}

Group& Groups::group_for(CodeId code, const ListSet* lists) {
  if (last_found_ != nullptr && last_found_->code == code && last_found_->lists == lists) return *last_found_;
  Group*& group = by_key_[{code, lists}];
  if (group != nullptr) return *(last_found_ = group);
  group = &groups_.emplace_back(Group{code, lists});
  // A sprite that joins a blurred list in a step brings its trail with it.
  if (any_may_join_)
    group->history = context_.longest_history();
  else if (lists->empty())
    group->history = context_.unlisted_history();
  for (const ListId list : *lists) {
    by_list_[list].push_back(group);
    group->history = std::max(group->history, context_.history_of(list));
  }
  if (group->history > 0) with_history_.push_back(group);
  return *group;
}

Block* Groups::open_block(CodeId code, const ListSet* lists) const {
  const auto found = by_key_.find({code, lists});
  if (found == by_key_.end() || found->second->blocks.empty()) return nullptr;
  Block* const last = found->second->blocks.back();
  return last->lanes < max_lanes && !last->alone ? last : nullptr;
}

void Groups::adopt_with_past(Block& block, std::span<const ColumnView> past) {
  block.history = std::min<std::uint32_t>(past.size() / 2, group_for(block).history);
  for (std::uint32_t n = 0; n < 2 * block.history; ++n)
    store_.assign(block, block.columns[schema_.first_past() + n], past[n]);
  adopt(block);
}

void Groups::extend_history(Block& block, const Group& group) {
  // Steps that it kept no positions for count as spent where it was before them, or where it is.
  for (std::uint32_t n = 2 * block.history; n < 2 * group.history; ++n) {
    const ColumnId known = n < 2 ? column::of(n) : schema_.first_past() + n - 2;
    store_.assign(block, block.columns[schema_.first_past() + n], block.columns[known].view());
  }
  block.history = group.history;
}

void Groups::put_last(Group& group, Block& block) {
  extend_history(block, group);
  block.group = &group;
  group.blocks.push_back(&block);
}

bool Groups::adopt(Block& block) {
  Group& group = group_for(block);
  extend_history(block, group);
  // Short arrays are slow to stream from memory. Newborns of one wave have one age, so joining them widens
  // little.
  const std::uint64_t wave = std::exchange(block.newborn, false) ? waves_ : 0;
  const bool follows_sibling = wave != 0 && std::exchange(group.wave_of_last_births, wave) == wave;
  block.touch();
  if (!group.blocks.empty() &&
      try_merge(*group.blocks.back(), block, follows_sibling ? 4 * small_block : small_block))
    return false;
  put_last(group, block);
  if (block.is_joiner) mark_untidy(group);
  return true;
}

bool Groups::try_merge(Block& to, Block& from, std::uint32_t fewest_to_stay) {
  if (from.live_count >= fewest_to_stay || to.lanes + from.live_count > max_lanes || to.alone || from.alone ||
      to.is_joiner != from.is_joiner)
    return false;
  const std::uint32_t first = to.lanes;
  store_.append(to, from, from.live());
  if (!from.named_lanes.empty()) named_.locate(to, first);
  store_.recycle(from);
  return true;
}

void Groups::mark_untidy(Group& group) {
  if (!std::exchange(group.untidy, true)) untidy_.push_back(&group);
}

void Groups::note_loss(Block& block) {
  if (block.live_count > 0) return close_holes(block);
  // Making and destroying one sprite over and over should not pile up empty blocks.
  if (block.group->blocks.back() != &block) return mark_untidy(*block.group);
  block.group->blocks.pop_back();
  store_.recycle(block);
}

void Groups::close_holes(Block& block) {
  if (3 * block.live_count > 2 * block.lanes) return;
  store_.close_holes(block);
  named_.locate(block);
}

void Groups::drop_vacated() {
  for (Group* group : untidy_) {
    std::erase_if(group->blocks, [&](Block* block) {
      if (block->group == group && block->live_count == 0) store_.recycle(*block);
      return block->group != group;
    });
  }
}

void Groups::merge_small_blocks() {
  for (Group* group : untidy_) {
    std::size_t kept = 0;
    for (Block* block : group->blocks) {
      if (kept == 0 || !try_merge(*group->blocks[kept - 1], *block, small_block))
        group->blocks[kept++] = block;
    }
    group->blocks.resize(kept);
    group->untidy = false;
  }
  untidy_.clear();
}

void Groups::record_positions() {
  for (const Group* group : with_history_) {
    for (Block* block : group->blocks) {
      if (block->resting_steps >= group->history) continue;
      ++block->resting_steps;
      block->version = 0;
      const std::span<Column> past(&block->columns[schema_.first_past()], 2 * group->history);
      std::ranges::rotate(past, past.end() - 2);
      store_.assign(*block, past[0], block->columns[column::of(property::xpos)].view());
      store_.assign(*block, past[1], block->columns[column::of(property::ypos)].view());
    }
  }
}

}  // namespace sparkjit
