#include "block_snapshot.hpp"

#include <cstring>

namespace sparkjit {

void BlockSnapshot::append(const void* bytes, std::size_t count) {
  const auto* const first = static_cast<const std::byte*>(bytes);
  bytes_.insert(bytes_.end(), first, first + count);
}

void BlockSnapshot::take(Storage& storage) {
  groups_.clear();
  lists_.clear();
  blocks_.clear();
  columns_.clear();
  bytes_.clear();
  // An empty group is kept too, since its place decides where its next sprites are drawn.
  for (const Group& group : storage.groups.all()) {
    groups_.push_back({group.code, static_cast<std::uint32_t>(group.lists->size()), 0});
    lists_.insert(lists_.end(), group.lists->begin(), group.lists->end());
    for (const Block* block : group.blocks) {
      if (block->live_count == 0) continue;
      ++groups_.back().blocks;
      blocks_.push_back({block->lanes, block->live_count, block->capacity,
                         static_cast<std::uint32_t>(block->columns.size()), block->history,
                         block->resting_steps, block->alone});
      append(block->live().words, words_for(block->lanes) * sizeof(std::uint64_t));
      for (const Column& column : block->columns) {
        columns_.push_back({column.base, column.encoding});
        if (column.array != nullptr)
          append(column.array, static_cast<std::size_t>(column.encoding) * block->lanes);
      }
    }
  }
}

void BlockSnapshot::restore(Storage& storage) const {
  const ListId* list = lists_.data();
  const SavedBlock* saved_block = blocks_.data();
  const SavedColumn* saved_column = columns_.data();
  const std::byte* bytes = bytes_.data();
  const auto read = [&](void* to, std::size_t count) {
    std::memcpy(to, std::exchange(bytes, bytes + count), count);
  };
  for (const SavedGroup& saved_group : groups_) {
    Group& group =
        storage.groups.group_for(saved_group.code, storage.groups.intern({list, list + saved_group.lists}));
    list += saved_group.lists;
    for (const SavedBlock& saved :
         std::span(std::exchange(saved_block, saved_block + saved_group.blocks), saved_group.blocks)) {
      Block& block = storage.blocks.make(saved.columns, saved.capacity);
      block.add_lanes(saved.lanes);
      block.live_count = saved.live_count;
      read(block.live_bits.words.data(), words_for(block.lanes) * sizeof(std::uint64_t));
      for (Column& column : block.columns) {
        const auto [base, encoding] = *saved_column++;
        column.base = base;
        if (encoding != Encoding::uniform)
          read(storage.blocks.add_array(block, column, encoding),
               static_cast<std::size_t>(encoding) * block.lanes);
      }
      block.code = group.code;
      block.lists = group.lists;
      block.history = saved.history;
      block.alone = saved.alone;
      storage.groups.put_last(group, block);
      block.resting_steps = block.history == saved.history ? saved.resting_steps : 0;
      storage.named.locate(block);
      storage.live += block.live_count;
    }
  }
}

}  // namespace sparkjit
