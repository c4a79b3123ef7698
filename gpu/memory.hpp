#pragma once

#include <cstddef>
#include <optional>

#include "device.hpp"

namespace sparkjit::gpu {

/// Who can reach a piece of memory. What the host can reach, it can also read quickly.
enum class Reach { host, device, both };

/// Whether the device reads the host's memory as fast as its own, so that nothing needs staging.
bool shares_memory(const Gpu& gpu);

class Buffer {
 public:
  Buffer(const Gpu& gpu, VkDeviceSize size, VkBufferUsageFlags usage, Reach reach);

  operator VkBuffer() const { return buffer_; }
  /// Null for `Reach::device`.
  std::byte* data() const { return data_; }

 private:
  Owned<VkDeviceMemory, vkFreeMemory> memory_;
  Owned<VkBuffer, vkDestroyBuffer> buffer_;
  std::byte* data_ = nullptr;
};

/// A buffer that the host writes and shaders read. With staging it is a pair, one on each side.
class UploadBuffer {
 public:
  UploadBuffer(const Gpu& gpu, VkDeviceSize size, VkBufferUsageFlags usage, bool staged);

  /// The side that shaders read.
  operator VkBuffer() const { return device_side_ ? *device_side_ : host_side_; }
  std::byte* data() const { return host_side_.data(); }
  void write(VkDeviceSize offset, const void* bytes, VkDeviceSize size);
  /// For what was written through `data`.
  void note_written(const VkBufferCopy& range);
  /// Records the copies of what was written since the last call. Returns whether there were any.
  bool flush(VkCommandBuffer commands);

 private:
  Buffer host_side_;
  std::optional<Buffer> device_side_;
  std::vector<VkBufferCopy> pending_;
};

using ImageView = Owned<VkImageView, vkDestroyImageView>;
ImageView make_image_view(VkDevice device, VkImage image, VkFormat format);

/// A two-dimensional colour image in the device's memory.
class Texture {
 public:
  Texture(const Gpu& gpu, VkExtent2D extent, VkFormat format, VkImageUsageFlags usage);

  operator VkImage() const { return image_; }
  VkImageView view() const { return view_; }
  VkExtent2D extent() const { return extent_; }
  /// The whole image, as tightly packed rows at the start of a buffer.
  VkBufferImageCopy whole() const;
  /// Records the upload of every pixel, and leaves the image ready for shaders.
  void fill(VkCommandBuffer commands, VkBuffer pixels) const;

 private:
  VkExtent2D extent_;
  Owned<VkDeviceMemory, vkFreeMemory> memory_;
  Owned<VkImage, vkDestroyImage> image_;
  ImageView view_;
};

struct Access {
  VkPipelineStageFlags stages;
  VkAccessFlags kinds;
};

/// Makes later commands wait for earlier ones, and see what those have written.
void await(VkCommandBuffer commands, Access earlier, Access later);
/// Makes what transfers have written visible to the given stages and kinds of access.
void await_transfers(VkCommandBuffer commands, VkPipelineStageFlags stages, VkAccessFlags access);

}  // namespace sparkjit::gpu
