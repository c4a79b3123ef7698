#include "block_cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "frames.hpp"
#include "sparkjit/error.hpp"

namespace sparkjit::gpu {
namespace {

static_assert(frames_in_flight == 2, "each part needs a place for each frame in flight");

// Both keep every slot a multiple of 256 bytes, the widest alignment that a device may ask of a header.
constexpr std::uint32_t header_capacity = 1024;
constexpr std::uint32_t least_column_capacity = 128;
static_assert(sizeof(BlockHeader) <= header_capacity);

constexpr std::uint32_t first_page_bytes = 1U << 20;

std::uint64_t device_range(const Gpu& gpu) {
  return std::uint64_t{4} * gpu.properties.limits.maxTexelBufferElements;
}

}  // namespace

BlockParts BlockParts::slice(std::uint32_t first, std::uint32_t count) const {
  BlockParts part = *this;
  part.lanes = std::min(count, lanes - first);
  for (std::uint32_t column = 0; column < column_count; ++column) {
    if (arrays[column].empty()) continue;
    const std::uint32_t width = header.columns[column].width;
    part.arrays[column] = column == column_live
                              ? arrays[column].subspan(first / 8, (part.lanes + 63) / 64 * 8)
                              : arrays[column].subspan(first * width, part.lanes * width);
  }
  return part;
}

BlockCache::Key BlockCache::Key::of(const BlockParts& parts) {
  Key key{.column_count = parts.column_count,
          .column_capacity = std::max(std::bit_ceil(parts.lanes * 4), least_column_capacity)};
  for (std::uint32_t column = 0; column < parts.column_count; ++column) {
    if (parts.arrays[column].empty()) continue;
    key.arrays |= std::uint64_t{1} << column;
    if (key.address == nullptr) key.address = parts.arrays[column].data();
  }
  return key;
}

std::uint32_t BlockCache::Key::slot_bytes() const {
  return 2 * (header_capacity + std::popcount(arrays) * column_capacity);
}

BlockCache::BlockCache(const Gpu& gpu, const DeviceOptions& options)
    : gpu_(gpu),
      staged_(options.force_staging || !shares_memory(gpu)),
      max_page_bytes_(std::min<std::uint64_t>(options.buffer_bytes, device_range(gpu))),
      layout_(gpu.device, VK_SHADER_STAGE_VERTEX_BIT,
              {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC}) {}

std::uint32_t BlockCache::lanes_that_fit(const BlockParts& parts) const {
  Key key = Key::of(parts);
  while (key.slot_bytes() > max_page_bytes_ && key.column_capacity > 64 * 4) key.column_capacity /= 2;
  return key.column_capacity / 4;
}

BlockCache::Binding BlockCache::send(BlockParts& parts) {
  const Key key = Key::of(parts);
  Slot& slot = find_slot(key, parts.version);
  const bool unchanged = std::exchange(slot.version, parts.version) == parts.version;

  Region places{slot.region.page, slot.region.offset + 2 * header_capacity};
  for (std::uint32_t column = 0; column < parts.column_count; ++column) {
    if (parts.arrays[column].empty()) continue;
    parts.header.columns[column].first_word =
        update(places, key.column_capacity, slot.columns[column], parts.arrays[column], unchanged) / 4;
    places.offset += 2 * key.column_capacity;
  }
  const auto header =
      std::as_bytes(std::span(&parts.header, 1))
          .first(offsetof(BlockHeader, columns) + parts.column_count * sizeof(BlockHeader::Column));
  return {slot.region.page->set.address(),
          update(slot.region, header_capacity, slot.header, header, unchanged)};
}

std::uint32_t BlockCache::update(Region places, std::uint32_t capacity, Part& part,
                                 std::span<const std::byte> bytes, bool known_unchanged) {
  UploadBuffer& buffer = places.page->buffer;
  const auto offset = [&] { return places.offset + part.place * capacity; };
  // Comparing is nearly free for a column that moves, because it stops at the first difference.
  const auto is_there = [&] {
    return bytes.size() <= part.bytes[part.place] &&
           std::memcmp(buffer.data() + offset(), bytes.data(), bytes.size()) == 0;
  };
  if (known_unchanged || is_there()) return offset();
  part.place ^= 1;
  if (is_there()) return offset();  // The header of a moving block only goes to and fro.
  part.bytes[part.place] = bytes.size();
  buffer.write(offset(), bytes.data(), bytes.size());
  bytes_sent_ += bytes.size();
  return offset();
}

BlockCache::Slot& BlockCache::find_slot(const Key& key, std::uint64_t version) {
  auto& [slots, used] = buckets_[key];
  if (used > 0 && slots[used - 1].version == version) return slots[used - 1];  // One block in two lists.
  if (used == slots.size()) slots.push_back({allocate(key.slot_bytes())});
  return slots[used++];
}

BlockCache::Region BlockCache::allocate(std::uint32_t bytes) {
  if (std::vector<Region>& free = free_regions_[bytes]; !free.empty()) {
    const Region region = free.back();
    free.pop_back();
    return region;
  }
  if (pages_.empty() || pages_.back().size - pages_.back().used < bytes) add_page(bytes);
  Page& page = pages_.back();
  return {&page, std::exchange(page.used, page.used + bytes)};
}

void BlockCache::add_page(std::uint32_t least_bytes) {
  if (least_bytes > max_page_bytes_) {
    throw Error(fmt::format("a block of sprites needs a buffer of {} bytes, and the limit is {}", least_bytes,
                            max_page_bytes_));
  }
  const std::uint64_t wanted = pages_.empty() ? first_page_bytes : std::uint64_t{4} * pages_.back().size;
  const std::uint32_t size = std::clamp<std::uint64_t>(wanted, least_bytes, max_page_bytes_);
  UploadBuffer buffer(gpu_, size,
                      VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, staged_);
  BufferView words = make_buffer_view(gpu_.device, buffer, VK_FORMAT_R32_UINT);
  DescriptorSet set(gpu_.device, layout_, {{.texels = words}, {.buffer = {buffer, 0, sizeof(BlockHeader)}}});
  pages_.push_back({std::move(buffer), std::move(words), std::move(set), size});
}

bool BlockCache::end_frame(VkCommandBuffer commands) {
  // What this frame left out was last read by the one before, which is over when the next one allocates.
  for (auto entry = buckets_.begin(); entry != buckets_.end();) {
    auto& [slots, used] = entry->second;
    for (; slots.size() > used; slots.pop_back()) {
      free_regions_[entry->first.slot_bytes()].push_back(slots.back().region);
    }
    used = 0;
    entry = slots.empty() ? buckets_.erase(entry) : std::next(entry);
  }
  bool copied = false;
  for (Page& page : pages_) copied |= page.buffer.flush(commands);
  return copied;
}

void BlockCache::clear() {
  buckets_.clear();
  free_regions_.clear();
  pages_.clear();
}

}  // namespace sparkjit::gpu
