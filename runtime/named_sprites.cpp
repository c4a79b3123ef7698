#include "named_sprites.hpp"

namespace sparkjit {

NamedSprites::NamedSprites(const Programs& programs, const Schema& schema)
    : programs_(programs),
      end_column_(schema.first_past()),
      row_of_name_(widest_vector),
      table_(end_column_ * stride()),
      differences_(end_column_) {}

void NamedSprites::locate(Block& block, std::uint32_t first) {
  if (first == 0) block.named_lanes.clear();
  const Column& handles = block.columns[column::handle];
  if (handles.encoding == Encoding::uniform && handles.base == 0) return;
  const Lanes live = block.live();
  for (std::uint32_t lane = first; lane < block.lanes; ++lane) {
    const Handle handle = handles[lane];
    if (handle == 0 || !live.has(lane)) continue;
    if (handle >= entries_.size()) entries_.resize(handle + 1);
    block.named_lanes.push_back(lane);
    entries_[handle].location = {&block, lane};
    block.has_watched = block.has_watched || entries_[handle].row != 0;
  }
}

void NamedSprites::watch(NameId name, Handle handle) {
  if (entries_[handle].row == 0) {
    if (free_rows_.empty()) free_rows_.push_back(used_rows_++);
    entries_[handle].row = free_rows_.back();
    free_rows_.pop_back();
  }
  entries_[handle].location.block->has_watched = true;
  if (used_rows_ > capacity_) {
    const std::size_t old_stride = stride();
    capacity_ *= 2;
    const std::vector<Word> old = std::exchange(table_, std::vector<Word>(end_column_ * stride()));
    for (ColumnId id = 0; id < end_column_; ++id)
      std::copy_n(&old[id * old_stride], capacity_ / 2, &table_[id * stride()]);
  }
  // Kernels and gathers may read past the last name.
  if (name + widest_vector >= row_of_name_.size()) row_of_name_.resize(name + widest_vector + 1);
  row_of_name_[name] = entries_[handle].row;
  publish(handle);
}

void NamedSprites::forget_watches() {
  for (Entry& entry : entries_) entry.row = 0;
  std::ranges::fill(row_of_name_, 0);
  used_rows_ = 1;
  free_rows_.clear();
}

void NamedSprites::publish(Handle handle) {
  if (!is_watched(handle)) return;
  Entry& entry = entries_[handle];
  write_row(entry.row, entry.location);
  if (entry.location.block != nullptr) {
    for (ColumnId id = first_row_.size(); id < end_column_; ++id) first_row_.push_back(entry.location[id]);
    for (ColumnId id = 0; id < end_column_; ++id) differences_[id] |= first_row_[id] ^ entry.location[id];
  }
  // The handle may be given to another sprite, but the names stay with the dead one.
  if (entry.location.block == nullptr) entry.row = 0;
}

void NamedSprites::publish_to_own_clones(Handle handle) {
  const std::uint32_t row = entries_[handle].row + own_rows();
  write_row(row, entries_[handle].location);
  // The kernel has counted a run that, as the clones see it, is not over.
  --table_[column::of(property::tick) * stride() + row];
}

void NamedSprites::write_row(std::uint32_t row, const Location& location) {
  const Block* const block = location.block;
  table_[row] = block == nullptr ? 0
                                 : 2 * (block->code + 1) +
                                       (programs_.scalar_type_of_code(block->code) == ScalarType::floats);
  for (ColumnId id = column::handle; id < end_column_; ++id)
    table_[id * stride() + row] = block == nullptr ? 0 : location[id];
}

}  // namespace sparkjit
