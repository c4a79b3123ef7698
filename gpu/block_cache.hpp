#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "block_slot.hpp"
#include "pipeline.hpp"
#include "thread_pool.hpp"

namespace sparkjit::gpu {

/// Keeps the blocks of the last frame on the device, and sends only the columns that have changed. For each
/// frame call `begin_frame`, `add` for each block, `send` and `end_frame`.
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

  /// How many of that block's lanes fit in one buffer. A longer block must be added in pieces.
  std::uint32_t lanes_that_fit(const BlockPlan& block) const;

  void begin_frame();
  /// Returns a number for `binding`.
  std::size_t add(const FramePlan::Piece& piece);
  /// Writes on all threads, and returns how many bytes.
  std::uint64_t send(const FramePlan& frame);
  Binding binding(std::size_t upload) const;
  /// Records the copies that staging needs, and forgets the blocks that this frame did not add.
  /// Returns whether it recorded any.
  bool end_frame(VkCommandBuffer commands);
  /// Forgets every block. The device must be idle.
  void clear();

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
  struct Entry {
    Page* page;
    BlockSlot slot;
  };
  struct Upload {
    FramePlan::Piece piece;
    Entry* entry;
  };
  /// Finds the slot where a block probably was. A wrong guess costs only an upload.
  struct Key {
    const void* address = nullptr;
    std::uint64_t arrays = 0;  ///< A bit for each column with an array.
    std::uint32_t column_count = 0, array_capacity = 0;
    bool operator==(const Key&) const = default;

    static Key of(const FramePlan::Piece& piece);
    BlockSlot::Shape shape() const {
      return {static_cast<std::uint32_t>(std::popcount(arrays)), array_capacity};
    }
  };
  struct KeyHash {
    std::size_t operator()(const Key& key) const {
      return std::hash<const void*>{}(key.address) ^ key.arrays;
    }
  };
  /// The blocks with one key, in the order in which they were drawn.
  struct Bucket {
    std::vector<std::unique_ptr<Entry>> entries;
    std::size_t used = 0, last_upload = 0;
  };

  Region allocate(std::uint32_t bytes);
  void add_page(std::uint32_t least_bytes);

  Gpu gpu_;
  bool staged_;
  std::uint32_t max_page_bytes_;
  SetLayout layout_;
  ThreadPool threads_;
  std::deque<Page> pages_;
  std::map<std::uint32_t, std::vector<Region>> free_regions_;  ///< By size.
  std::unordered_map<Key, Bucket, KeyHash> buckets_;
  std::vector<Upload> uploads_;
};

}  // namespace sparkjit::gpu
