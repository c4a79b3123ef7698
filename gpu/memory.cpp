#include "memory.hpp"

#include <cstring>

#include "sparkjit/error.hpp"

namespace sparkjit::gpu {
namespace {

constexpr VkMemoryPropertyFlags mappable =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags cached = mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
constexpr VkImageSubresourceRange color_range{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

VkMemoryPropertyFlags flags_for(Reach reach) {
  if (reach == Reach::host) return cached;
  return VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | (reach == Reach::both ? cached : 0);
}

std::optional<std::uint32_t> find_type(const Gpu& gpu, std::uint32_t allowed, VkMemoryPropertyFlags flags) {
  for (std::uint32_t type = 0; type < gpu.memory.memoryTypeCount; ++type) {
    if ((allowed >> type & 1) != 0 && (gpu.memory.memoryTypes[type].propertyFlags & flags) == flags)
      return type;
  }
  return std::nullopt;
}

Owned<VkDeviceMemory, vkFreeMemory> allocate(const Gpu& gpu, const VkMemoryRequirements& needs, Reach reach) {
  auto type = find_type(gpu, needs.memoryTypeBits, flags_for(reach));
  // Vulkan promises memory that can be mapped, but not that it is cached.
  if (!type && reach != Reach::device) type = find_type(gpu, needs.memoryTypeBits, mappable);
  if (!type) throw Error("the Vulkan device has no suitable kind of memory");
  const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .allocationSize = needs.size,
                                  .memoryTypeIndex = *type};
  return {gpu.device, vkAllocateMemory, info, "allocate memory"};
}

}  // namespace

bool shares_memory(const Gpu& gpu) { return find_type(gpu, ~0U, flags_for(Reach::both)).has_value(); }

Buffer::Buffer(const Gpu& gpu, VkDeviceSize size, VkBufferUsageFlags usage, Reach reach)
    : buffer_(gpu.device, vkCreateBuffer,
              VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage},
              "make a buffer") {
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(gpu.device, buffer_, &needs);
  memory_ = allocate(gpu, needs, reach);
  check(vkBindBufferMemory(gpu.device, buffer_, memory_, 0), "give a buffer memory");
  if (reach == Reach::device) return;
  void* mapped = nullptr;
  check(vkMapMemory(gpu.device, memory_, 0, VK_WHOLE_SIZE, 0, &mapped), "map a buffer");
  data_ = static_cast<std::byte*>(mapped);
}

UploadBuffer::UploadBuffer(const Gpu& gpu, VkDeviceSize size, VkBufferUsageFlags usage, bool staged)
    : host_side_(gpu, size, staged ? VkBufferUsageFlags{VK_BUFFER_USAGE_TRANSFER_SRC_BIT} : usage,
                 staged ? Reach::host : Reach::both) {
  if (staged) device_side_.emplace(gpu, size, usage | VK_BUFFER_USAGE_TRANSFER_DST_BIT, Reach::device);
}

void UploadBuffer::write(VkDeviceSize offset, const void* bytes, VkDeviceSize size) {
  std::memcpy(host_side_.data() + offset, bytes, size);
  note_written({offset, offset, size});
}

void UploadBuffer::note_written(const VkBufferCopy& range) {
  if (device_side_) pending_.push_back(range);
}

bool UploadBuffer::flush(VkCommandBuffer commands) {
  if (pending_.empty()) return false;
  vkCmdCopyBuffer(commands, host_side_, *device_side_, pending_.size(), pending_.data());
  pending_.clear();
  return true;
}

ImageView make_image_view(VkDevice device, VkImage image, VkFormat format) {
  const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = format,
                                   .subresourceRange = color_range};
  return {device, vkCreateImageView, info, "make an image view"};
}

Texture::Texture(const Gpu& gpu, VkExtent2D extent, VkFormat format, VkImageUsageFlags usage)
    : extent_(extent) {
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {extent.width, extent.height, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = usage};
  image_ = {gpu.device, vkCreateImage, info, "make an image"};
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(gpu.device, image_, &needs);
  memory_ = allocate(gpu, needs, Reach::device);
  check(vkBindImageMemory(gpu.device, image_, memory_, 0), "give an image memory");
  view_ = make_image_view(gpu.device, image_, format);
}

VkBufferImageCopy Texture::whole() const {
  return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
          .imageExtent = {extent_.width, extent_.height, 1}};
}

void Texture::fill(VkCommandBuffer commands, VkBuffer pixels) const {
  VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                               .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                               .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                               .image = image_,
                               .subresourceRange = color_range};
  VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT;
  const auto move_to = [&](VkImageLayout layout, VkPipelineStageFlags next_stage, VkAccessFlags access) {
    barrier.oldLayout = std::exchange(barrier.newLayout, layout);
    barrier.srcAccessMask = std::exchange(barrier.dstAccessMask, access);
    vkCmdPipelineBarrier(commands, std::exchange(stage, next_stage), next_stage, 0, 0, nullptr, 0, nullptr, 1,
                         &barrier);
  };
  move_to(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
  const VkBufferImageCopy region = whole();
  vkCmdCopyBufferToImage(commands, pixels, image_, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
  move_to(VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
          VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
          VK_ACCESS_SHADER_READ_BIT);
}

void await(VkCommandBuffer commands, Access earlier, Access later) {
  const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = earlier.kinds,
                                .dstAccessMask = later.kinds};
  vkCmdPipelineBarrier(commands, earlier.stages, later.stages, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

void await_transfers(VkCommandBuffer commands, VkPipelineStageFlags stages, VkAccessFlags access) {
  await(commands, {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT}, {stages, access});
}

}  // namespace sparkjit::gpu
