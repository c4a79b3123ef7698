#include "block_cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "sparkjit/error.hpp"

namespace sparkjit::gpu {
namespace {

/// Fewer are copied sooner than a thread wakes.
constexpr std::uint64_t least_sprites_for_threads = 65536;

constexpr std::uint32_t first_page_bytes = 1U << 20;

std::uint64_t device_range(const Gpu& gpu) {
  return std::uint64_t{4} * gpu.properties.limits.maxTexelBufferElements;
}

}  // namespace

BlockCache::Key BlockCache::Key::of(const FramePlan::Piece& piece) {
  Key key{.column_count = piece.block->column_count,
          .array_capacity =
              std::max(std::bit_ceil((piece.end - piece.first) * 4), BlockSlot::least_array_capacity)};
  for (std::uint32_t column = 0; column < key.column_count; ++column) {
    const std::span<const std::byte> bytes = array_of(piece, column);
    if (bytes.empty()) continue;
    key.arrays |= std::uint64_t{1} << column;
    if (key.address == nullptr) key.address = bytes.data();
  }
  return key;
}

BlockCache::BlockCache(const Gpu& gpu, const DeviceOptions& options)
    : gpu_(gpu),
      staged_(options.force_staging || !shares_memory(gpu)),
      max_page_bytes_(std::min<std::uint64_t>(options.buffer_bytes, device_range(gpu))),
      layout_(gpu.device, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_COMPUTE_BIT,
              {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC}),
      threads_(options.threads) {}

std::uint32_t BlockCache::lanes_that_fit(const BlockPlan& block) const {
  BlockSlot::Shape shape = Key::of({&block, 0, block.lanes}).shape();
  while (shape.bytes() > max_page_bytes_ && shape.array_capacity > 64 * 4) shape.array_capacity /= 2;
  return shape.array_capacity / 4;
}

void BlockCache::begin_frame() {
  uploads_.clear();
  for (auto& [key, bucket] : buckets_) bucket.used = 0;
}

std::size_t BlockCache::add(const FramePlan::Piece& piece) {
  const Key key = Key::of(piece);
  auto& [entries, used, last_upload] = buckets_[key];
  // One block in two lists.
  if (used > 0 && uploads_[last_upload].piece.block->version == piece.block->version) return last_upload;
  if (used == entries.size()) {
    const auto [page, offset] = allocate(key.shape().bytes());
    entries.push_back(std::make_unique<Entry>(Entry{page, {page->buffer.data(), offset, key.shape()}}));
  }
  uploads_.push_back({piece, entries[used++].get()});
  return last_upload = uploads_.size() - 1;
}

std::uint64_t BlockCache::send(const FramePlan& frame) {
  threads_.for_each(uploads_.size(), frame.sprites >= least_sprites_for_threads,
                    [&](unsigned /*thread*/, std::uint32_t index) {
                      uploads_[index].entry->slot.update(frame, uploads_[index].piece);
                    });
  std::uint64_t bytes = 0;
  for (const auto& [piece, entry] : uploads_) {
    for (const VkBufferCopy& range : entry->slot.written()) {
      entry->page->buffer.note_written(range);
      bytes += range.size;
    }
  }
  return bytes;
}

BlockCache::Binding BlockCache::binding(std::size_t upload) const {
  const Entry& entry = *uploads_[upload].entry;
  return {entry.page->set.address(), entry.slot.header_offset()};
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
    auto& [entries, used, last_upload] = entry->second;
    for (; entries.size() > used; entries.pop_back())
      free_regions_[entry->first.shape().bytes()].push_back(
          {entries.back()->page, entries.back()->slot.offset()});
    entry = entries.empty() ? buckets_.erase(entry) : std::next(entry);
  }
  bool copied = false;
  for (Page& page : pages_) copied |= page.buffer.flush(commands);
  return copied;
}

void BlockCache::clear() {
  uploads_.clear();
  buckets_.clear();
  free_regions_.clear();
  pages_.clear();
}

}  // namespace sparkjit::gpu
