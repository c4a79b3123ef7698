#include "whole_draws.hpp"

#include "whole.frag.h"
#include "whole.vert.h"

namespace sparkjit::gpu {

WholeDraws::WholeDraws(const Gpu& gpu)
    : device_(gpu.device),
      set_layout_(device_, VK_SHADER_STAGE_FRAGMENT_BIT,
                  {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                   VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}),
      layout_(make_pipeline_layout(device_, std::array<VkDescriptorSetLayout, 1>{set_layout_},
                                   sizeof(PostConstants), VK_SHADER_STAGE_FRAGMENT_BIT)),
      sampler_(device_, vkCreateSampler, VkSamplerCreateInfo{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO},
               "make a sampler"),
      blank_buffer_(gpu, 4, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                    Reach::host),
      blank_texture_(gpu, {1, 1}, VK_FORMAT_R8G8B8A8_UNORM,
                     VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT) {}

DescriptorSet WholeDraws::describe(const Inputs& inputs) const {
  const auto image = [&](VkImageView view) {
    return DescriptorSet::Resource{.image = {sampler_, view != VK_NULL_HANDLE ? view : blank_texture_.view(),
                                             VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}};
  };
  VkBuffer sums = inputs.sums != VK_NULL_HANDLE ? inputs.sums : blank_buffer_;
  return {device_,
          set_layout_,
          {image(inputs.source), image(inputs.bloom), {.buffer = {sums, 0, VK_WHOLE_SIZE}}}};
}

void WholeDraws::prepare(VkCommandBuffer commands) {
  if (!std::exchange(is_prepared_, true)) blank_texture_.fill(commands, blank_buffer_);
}

void WholeDraws::draw(VkCommandBuffer commands, VkRenderPass pass, int job, const DescriptorSet& inputs,
                      const PostConstants& post) {
  const bool develops = job >= job_develop;
  const std::array<std::uint32_t, 3> constants{static_cast<std::uint32_t>(job),
                                               develops ? static_cast<std::uint32_t>(post.tonemap) : 0,
                                               develops && post.strength > 0};
  Pipeline& pipeline = pipelines_[{pass, constants}];
  if (pipeline == VK_NULL_HANDLE) {
    pipeline = make_pipeline(device_, {.subpass = {pass},
                                       .layout = layout_,
                                       .vertex_code = whole_vert,
                                       .fragment_code = whole_frag,
                                       .constants = constants,
                                       .blending = job == job_white      ? Blending::minimum
                                                   : job == job_add_sums ? Blending::over
                                                                         : Blending::replace});
  }
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, inputs.address(), 0,
                          nullptr);
  vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof post, &post);
  vkCmdDraw(commands, 3, 1, 0, 0);
}

}  // namespace sparkjit::gpu
