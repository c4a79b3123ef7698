#include "held_lanes.hpp"

namespace sparkjit {

Lanes HeldLanes::find_due(const Block& block) {
  const std::span<const std::uint8_t> due = storage_.environment.due;
  const Column& instances = block.columns[column::instance];
  if (instances.encoding == Encoding::uniform) return due[instances.base] != 0 ? block.live() : Lanes{};
  const std::uint32_t words = words_for(block.lanes);
  std::copy_n(block.live().words, words, due_.words.begin());
  held_.clear();
  block.live().for_each([&](std::uint32_t lane) {
    if (due[instances[lane]] != 0) return;
    held_.push_back(lane);
    due_.words[lane / 64] ^= std::uint64_t{1} << lane % 64;
  });
  return {due_.words.data(), 0, words, block.live_count - static_cast<std::uint32_t>(held_.size())};
}

void HeldLanes::keep(const Block& block, const Kernel& kernel) {
  columns_.assign(1, column::first_step);
  columns_.insert(columns_.end(), kernel.written.begin(), kernel.written.end());
  values_.clear();
  for (const ColumnId id : columns_) {
    for (const std::uint32_t lane : held_) values_.push_back(block.columns[id][lane]);
  }
}

void HeldLanes::put_back(Block& block) {
  const Word* value = values_.data();
  for (const ColumnId id : columns_) {
    for (const std::uint32_t lane : held_) storage_.blocks.set(block, id, lane, *value++);
  }
}

}  // namespace sparkjit
