#include "block_store.hpp"

#include <algorithm>
#include <cstring>

namespace sparkjit {
namespace {

std::size_t bytes_of(Encoding encoding, std::uint32_t lanes) {
  return static_cast<std::size_t>(encoding) * lanes;
}
std::uint8_t* narrow_array(const Column& column) { return static_cast<std::uint8_t*>(column.array); }
std::uint32_t capacity_for(std::uint32_t lanes) { return std::bit_ceil(std::max(lanes, widest_round)); }

}  // namespace

Block& BlockStore::make(std::size_t width, std::uint32_t capacity) {
  Block* block = nullptr;
  {
    const tbb::spin_mutex::scoped_lock lock(mutex_);
    if (spare_.empty()) {
      spare_.reserve(std::bit_ceil(blocks_.size() + 1));
      spare_.push_back(blocks_.emplace_back(std::make_unique<Block>()).get());
    }
    block = spare_.back();
    spare_.pop_back();
  }
  block->columns.resize(width);
  block->capacity = capacity_for(capacity);
  return *block;
}

void BlockStore::recycle(Block& block) {
  reset_columns(block, 0, 0);
  block.group = nullptr;
  block.lanes = block.live_count = block.history = 0;
  block.newborn = block.is_joiner = block.alone = block.is_restored = block.has_watched = false;
  block.named_lanes.clear();
  const tbb::spin_mutex::scoped_lock lock(mutex_);
  spare_.push_back(&block);
}

Word* BlockStore::add_array(const Block& block, Column& column, Encoding encoding) {
  column.array = pool_.allocate(bytes_of(encoding, block.capacity));
  column.encoding = encoding;
  return column.words();
}

void BlockStore::assign(const Block& block, Column& column, const ColumnView& source) {
  const auto encoding = static_cast<Encoding>(source.width);
  if (encoding == Encoding::uniform || block.lanes == 1) return set_uniform(column, source.bits(0));
  if (column.encoding != encoding) {
    set_uniform(column, 0);
    add_array(block, column, encoding);
  }
  column.base = source.base;
  std::memcpy(column.array, source.array, bytes_of(encoding, block.lanes));
}

void BlockStore::widen(const Block& block, Column& column, Encoding encoding) {
  if (column.encoding >= encoding) return;
  Column wider;
  add_array(block, wider, encoding);
  if (encoding == Encoding::narrow) {
    wider.base = column.base;
    std::memset(wider.array, 0, block.lanes);
  } else if (column.encoding == Encoding::narrow) {
    ops_.widen(wider.words(), narrow_array(column), block.lanes, column.base);
  } else {
    ops_.fill(wider.words(), block.lanes, column.base);
  }
  set_uniform(column, 0);
  column = wider;
}

void BlockStore::reset_columns(Block& block, std::size_t first, std::size_t width) {
  for (std::size_t id = first; id < block.columns.size(); ++id) set_uniform(block.columns[id], 0);
  block.columns.resize(width);
  block.kernel = nullptr;
  block.runs_to_sleep = block.runs_since_look = 0;
  block.is_unchanged = false;
}

void BlockStore::convert(const Block& block, Column& column, ScalarType to) {
  map(block, column, [&](Word value) {
    return to == ScalarType::floats ? bits_of(to_float(value)) : to_int(float_of(value));
  });
}

void BlockStore::narrow(const Block& block, Column& column) {
  if (column.encoding != Encoding::wide) return;
  const auto [low, high] = ops_.bounds(column.words(), block.lanes);
  if (std::int64_t{high} - low > UINT8_MAX) return;
  Column narrower{.base = column.base + low};
  if (high > low) {
    add_array(block, narrower, Encoding::narrow);
    ops_.narrow(narrow_array(narrower), column.words(), block.lanes, low);
  }
  set_uniform(column, 0);
  column = narrower;
}

bool BlockStore::narrow_from(const Block& block, Column& column, Word base) {
  if (column.encoding == Encoding::narrow && column.base == base) return true;
  if (column.encoding == Encoding::uniform) {
    const Word offset = column.base - base;
    if (offset > UINT8_MAX) return false;
    column.base = base;
    std::memset(add_array(block, column, Encoding::narrow), offset, block.lanes);
    return true;
  }
  widen(block, column, Encoding::wide);
  const auto [low, high] = ops_.bounds(column.words(), block.lanes);
  const auto shift = static_cast<std::int32_t>(column.base - base);
  if (std::int64_t{low} + shift < 0 || std::int64_t{high} + shift > UINT8_MAX) return false;
  Column narrower{.base = base};
  add_array(block, narrower, Encoding::narrow);
  ops_.narrow(narrow_array(narrower), column.words(), block.lanes, -shift);
  set_uniform(column, 0);
  column = narrower;
  return true;
}

void BlockStore::gather(const Block& block, Column& column, const Word* table, const Indices& indices) {
  const auto is_constant = [&](const Word* values, std::uint32_t count) {
    return std::memcmp(values, values + 1, (count - 1) * sizeof(Word)) == 0;
  };
  const auto [low, high] = indices.bounds;
  const auto rows = static_cast<std::uint32_t>(high - low) + 1;
  if (rows <= block.lanes && is_constant(table + low, rows)) return;
  column.base = 0;
  ops_.gather(add_array(block, column), table, indices.column.words(), block.lanes);
  if (is_constant(column.words(), block.lanes)) set_uniform(column, column[0]);
}

void BlockStore::compress(const Column& to, std::uint32_t at, const Column& from, const Lanes& lanes) const {
  if (from.encoding == Encoding::wide) ops_.compress(to.words() + at, from.words(), lanes);
  if (from.encoding == Encoding::narrow)
    ops_.compress_narrow(narrow_array(to) + at, narrow_array(from), lanes);
}

void BlockStore::append(Block& to, Block& from, const Lanes& lanes) {
  reserve(to, to.lanes + lanes.count);
  for (std::size_t id = 0; id < to.columns.size(); ++id) {
    Column &target = to.columns[id], &source = from.columns[id];
    if (target.encoding == Encoding::narrow &&
        (source.encoding != Encoding::narrow || source.base != target.base)) {
      narrow_from(from, source, target.base);
      from.kernel = nullptr;
    }
    if (target.encoding == source.encoding && target.base == source.base) {
      compress(target, to.lanes, source, lanes);
      continue;
    }
    if (target.encoding != Encoding::wide) {
      widen(to, target, Encoding::wide);
      to.kernel = nullptr;
    }
    if (source.encoding == Encoding::uniform) {
      ops_.fill(target.words() + to.lanes, lanes.count, source.base - target.base);
      continue;
    }
    widen(from, source, Encoding::wide);
    from.kernel = nullptr;
    compress(target, to.lanes, source, lanes);
    ops_.add(target.words() + to.lanes, lanes.count, source.base - target.base);
  }
  to.add_lanes(lanes.count);
}

Block& BlockStore::split_off(Block& from, const Lanes& lanes) {
  Block& block = make(from.columns.size(), lanes.count);
  for (std::size_t id = 0; id < from.columns.size(); ++id) {
    const Column& source = from.columns[id];
    block.columns[id].base = source.base;
    if (source.encoding != Encoding::uniform) add_array(block, block.columns[id], source.encoding);
  }
  append(block, from, lanes);
  block.code = from.code;
  block.lists = from.lists;
  block.newborn = from.newborn;
  block.history = from.history;
  from.remove(lanes);
  return block;
}

void BlockStore::close_holes(Block& block) {
  const Lanes live = block.live();
  for (const Column& column : block.columns) compress(column, 0, column, live);
  block.lanes = block.live_count = 0;
  block.add_lanes(live.count);
  if (4 * block.lanes <= block.capacity) {
    block.capacity = 0;
    reserve(block, 2 * block.lanes);
  }
}

void BlockStore::reserve(Block& block, std::uint32_t lanes) {
  if (lanes <= block.capacity) return;
  block.capacity = capacity_for(lanes);
  for (Column& column : block.columns) {
    if (column.encoding == Encoding::uniform) continue;
    void* const old = column.array;
    std::memcpy(add_array(block, column, column.encoding), old, bytes_of(column.encoding, block.lanes));
    pool_.release(old);
  }
}

}  // namespace sparkjit
