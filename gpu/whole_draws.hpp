#pragma once

#include <map>

#include "memory.hpp"
#include "pipeline.hpp"
#include "post_constants.hpp"

namespace sparkjit::gpu {

/// Records the draws of shaders/whole.frag, which cover their whole target.
class WholeDraws {
 public:
  explicit WholeDraws(const Gpu& gpu);

  /// What a job reads. Leave out the rest.
  struct Inputs {
    VkImageView source = VK_NULL_HANDLE, bloom = VK_NULL_HANDLE;
    VkBuffer sums = VK_NULL_HANDLE;
  };
  DescriptorSet describe(const Inputs& inputs) const;

  /// Outside a render pass, before the first `draw`.
  void prepare(VkCommandBuffer commands);
  void draw(VkCommandBuffer commands, VkRenderPass pass, int job, const DescriptorSet& inputs,
            const PostConstants& post);

 private:
  VkDevice device_;
  SetLayout set_layout_;
  PipelineLayout layout_;
  Sampler sampler_;
  /// These stand in for inputs that a job does not read.
  Buffer blank_buffer_;
  Texture blank_texture_;
  bool is_prepared_ = false;
  std::map<std::pair<VkRenderPass, std::array<std::uint32_t, 3>>, Pipeline> pipelines_;
};

}  // namespace sparkjit::gpu
