#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "memory.hpp"
#include "pipeline.hpp"
#include "shader_layout.hpp"

namespace sparkjit::gpu {

/// A block as one draw needs it: its header, and the array of each column that has one.
struct BlockParts {
  BlockHeader header{};
  std::array<std::span<const std::byte>, max_columns> arrays{};
  std::uint32_t column_count = 0;
  std::uint32_t lanes = 0;
  std::uint64_t version = 0;

  /// At most `count` of its lanes, from `first`, which is a multiple of 64.
  BlockParts slice(std::uint32_t first, std::uint32_t count) const;
};

/// Keeps the blocks of the last frame on the device, and sends only the columns that have changed.
///
/// Each part of a block has two places. A change goes to the one that the frame in flight does not read.
class BlockCache {
 public:
  /// Where a draw finds its block.
  struct Binding {
    const VkDescriptorSet* set = nullptr;
    std::uint32_t header_offset = 0;
  };

  BlockCache(const Gpu& gpu, const DeviceOptions& options);

  VkDescriptorSetLayout layout() const { return layout_; }
  bool is_staged() const { return staged_; }

  /// How many of that block's lanes fit in one buffer. A longer block must be sent in slices.
  std::uint32_t lanes_that_fit(const BlockParts& parts) const;
  /// Fills in where each column's array lies, in `parts.header`.
  Binding send(BlockParts& parts);
  /// Records the copies that staging needs, and forgets the blocks that this frame did not send.
  /// Returns whether it recorded any.
  bool end_frame(VkCommandBuffer commands);
  /// Forgets every block. The device must be idle.
  void clear();

  std::uint64_t bytes_sent() const { return bytes_sent_; }

 private:
  struct Page {
    UploadBuffer buffer;
    BufferView words;
    DescriptorSet set;
    std::uint32_t size = 0, used = 0;
  };
  struct Region {
    Page* page = nullptr;
    std::uint32_t offset = 0;
  };
  struct Part {
    std::array<std::uint32_t, 2> bytes{};  ///< How much each place holds.
    std::uint32_t place = 0;               ///< The one in use.
  };
  struct Slot {
    Region region;
    std::optional<std::uint64_t> version;
    Part header;
    std::array<Part, max_columns> columns{};
  };
  /// Finds the slot where a block probably was. A wrong guess costs only an upload.
  struct Key {
    const void* address = nullptr;
    std::uint64_t arrays = 0;  ///< A bit for each column with an array.
    std::uint32_t column_count = 0, column_capacity = 0;
    bool operator==(const Key&) const = default;

    static Key of(const BlockParts& parts);
    std::uint32_t slot_bytes() const;
  };
  struct KeyHash {
    std::size_t operator()(const Key& key) const {
      return std::hash<const void*>{}(key.address) ^ key.arrays;
    }
  };
  /// The blocks with one key, in the order in which they were drawn.
  struct Bucket {
    std::vector<Slot> slots;
    std::size_t used = 0;
  };

  Slot& find_slot(const Key& key, std::uint64_t version);
  Region allocate(std::uint32_t bytes);
  void add_page(std::uint32_t least_bytes);
  /// Returns the offset in the page at which `bytes` now lie.
  std::uint32_t update(Region places, std::uint32_t capacity, Part& part, std::span<const std::byte> bytes,
                       bool known_unchanged);

  Gpu gpu_;
  bool staged_;
  std::uint32_t max_page_bytes_;
  SetLayout layout_;
  std::deque<Page> pages_;
  std::map<std::uint32_t, std::vector<Region>> free_regions_;  ///< By size.
  std::unordered_map<Key, Bucket, KeyHash> buckets_;
  std::uint64_t bytes_sent_ = 0;
};

}  // namespace sparkjit::gpu
