#pragma once

#include <span>

#include "handle.hpp"

namespace sparkjit::gpu {

using Pipeline = Owned<VkPipeline, vkDestroyPipeline>;
using PipelineLayout = Owned<VkPipelineLayout, vkDestroyPipelineLayout>;

/// Where pipelines draw.
struct Subpass {
  VkRenderPass pass = VK_NULL_HANDLE;
  std::uint32_t index = 0;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
};

using Sampler = Owned<VkSampler, vkDestroySampler>;

/// Of premultiplied colours.
enum class Blending { over, multiply, screen, minimum, replace };

/// What differs between pipelines. All of them have a dynamic viewport.
struct PipelineRecipe {
  Subpass subpass;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  std::span<const std::uint32_t> vertex_code, fragment_code;
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  std::span<const std::uint32_t> constants;  ///< Specialisation constants of both stages, by id.
  std::span<const VkVertexInputBindingDescription> bindings;
  std::span<const VkVertexInputAttributeDescription> attributes;
  Blending blending = Blending::over;
};

Pipeline make_pipeline(VkDevice device, const PipelineRecipe& recipe);

Pipeline make_compute_pipeline(VkDevice device, VkPipelineLayout layout, std::span<const std::uint32_t> code,
                               std::span<const std::uint32_t> constants);

PipelineLayout make_pipeline_layout(VkDevice device, std::span<const VkDescriptorSetLayout> sets,
                                    std::uint32_t push_bytes, VkShaderStageFlags push_stages);

/// The layout of a descriptor set whose bindings are numbered from 0, one descriptor each.
class SetLayout {
 public:
  SetLayout(VkDevice device, VkShaderStageFlags stages, std::vector<VkDescriptorType> types);

  operator VkDescriptorSetLayout() const { return layout_; }
  const std::vector<VkDescriptorType>& types() const { return types_; }

 private:
  std::vector<VkDescriptorType> types_;
  Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> layout_;
};

/// A descriptor set that never changes, with a pool of its own.
class DescriptorSet {
 public:
  /// The member that suits the binding's type is read.
  struct Resource {
    VkDescriptorBufferInfo buffer{};
    VkBufferView texels = VK_NULL_HANDLE;
    VkDescriptorImageInfo image{};
  };

  DescriptorSet(VkDevice device, const SetLayout& layout, const std::vector<Resource>& resources);

  const VkDescriptorSet* address() const { return &set_; }

 private:
  Owned<VkDescriptorPool, vkDestroyDescriptorPool> pool_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
};

using BufferView = Owned<VkBufferView, vkDestroyBufferView>;
BufferView make_buffer_view(VkDevice device, VkBuffer buffer, VkFormat format);

}  // namespace sparkjit::gpu
