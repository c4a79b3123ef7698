#include "baseline.hpp"

#include <cstring>

#include "dot.frag.h"
#include "dot.vert.h"
#include "textured.frag.h"
#include "textured.vert.h"

namespace sparkjit::bench {
namespace {

constexpr std::array bindings{VkVertexInputBindingDescription{0, 4, VK_VERTEX_INPUT_RATE_INSTANCE},
                              VkVertexInputBindingDescription{1, 4, VK_VERTEX_INPUT_RATE_INSTANCE},
                              VkVertexInputBindingDescription{2, 4, VK_VERTEX_INPUT_RATE_INSTANCE}};
constexpr std::array attributes{VkVertexInputAttributeDescription{0, 0, VK_FORMAT_R32_SFLOAT},
                                VkVertexInputAttributeDescription{1, 1, VK_FORMAT_R32_SFLOAT},
                                VkVertexInputAttributeDescription{2, 2, VK_FORMAT_R32_SFLOAT}};
constexpr VkSamplerCreateInfo smooth{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                     .magFilter = VK_FILTER_LINEAR,
                                     .minFilter = VK_FILTER_LINEAR,
                                     .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                     .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};

VkExtent2D extent_of_image(const Stage& stage) {
  return stage.images.empty() ? VkExtent2D{1, 1} : VkExtent2D{stage.images[0].width, stage.images[0].height};
}

}  // namespace

Baseline::Baseline(const Stage& stage, std::size_t count)
    : instance_(DeviceOptions{}),
      device_(instance_, ""),
      canvas_(device_.gpu, {width, height}),
      pass_(gpu::make_render_pass(device_, gpu::picture_format, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL)),
      texture_(device_.gpu, extent_of_image(stage), gpu::picture_format,
               VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT),
      texels_(device_.gpu, 4 * texture_.extent().width * texture_.extent().height,
              VK_BUFFER_USAGE_TRANSFER_SRC_BIT, gpu::Reach::host),
      sampler_(device_, vkCreateSampler, smooth, "make a sampler"),
      set_layout_(device_, VK_SHADER_STAGE_FRAGMENT_BIT, {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}),
      set_(device_, set_layout_,
           {{.image = {sampler_, texture_.view(), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}}}),
      layout_(gpu::make_pipeline_layout(device_, std::array<VkDescriptorSetLayout, 1>{set_layout_},
                                        2 * sizeof(float), VK_SHADER_STAGE_VERTEX_BIT)),
      attributes_(device_.gpu, count * bindings.size() * sizeof(float), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
                  !gpu::shares_memory(device_.gpu)),
      frames_(device_) {
  const Look& look = stage.looks[0];
  const bool is_textured = look.shape == Shape::image;
  const auto constants = std::bit_cast<std::array<std::uint32_t, 3>>(
      std::array{look.size[0], look.color.alpha, stage.lists[0].blend == Blend::add ? 0.0F : 1.0F});
  gpu::PipelineRecipe recipe{{pass_}, layout_, dot_vert, dot_frag};
  if (is_textured) recipe = {{pass_}, layout_, textured_vert, textured_frag};
  recipe.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
  recipe.constants = constants;
  recipe.bindings = std::span(bindings).first(is_textured ? 3 : 2);
  recipe.attributes = std::span(attributes).first(is_textured ? 3 : 2);
  pipeline_ = gpu::make_pipeline(device_, recipe);

  for (std::size_t at = 0; is_textured && at < stage.images[0].rgba.size(); at += 4) {
    const std::uint8_t* from = &stage.images[0].rgba[at];
    const auto times_alpha = [&](int part) {
      return static_cast<std::uint8_t>((from[part] * from[3] + 127) / 255);
    };
    std::memcpy(texels_.data() + at,
                std::array{times_alpha(2), times_alpha(1), times_alpha(0), from[3]}.data(), 4);
  }
  texture_.fill(frames_.begin(), texels_);
  frames_.submit();
}

void Baseline::draw(const Swarm& quads) {
  VkCommandBuffer commands = frames_.begin();
  const VkDeviceSize bytes = quads.xpos.size() * sizeof(float);
  const std::array<VkDeviceSize, 3> offsets{0, bytes, 2 * bytes};
  attributes_.write(offsets[0], quads.xpos.data(), bytes);
  attributes_.write(offsets[1], quads.ypos.data(), bytes);
  if (!quads.angles.empty()) attributes_.write(offsets[2], quads.angles.data(), bytes);
  if (attributes_.flush(commands)) {
    gpu::await_transfers(commands, VK_PIPELINE_STAGE_VERTEX_INPUT_BIT, VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT);
  }

  const std::array<float, 2> size{width, height};
  const std::array<VkBuffer, 3> buffers{attributes_, attributes_, attributes_};
  canvas_.target().begin(commands, {0, 0, 0, 1});
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, set_.address(), 0,
                          nullptr);
  vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof size, size.data());
  vkCmdBindVertexBuffers(commands, 0, buffers.size(), buffers.data(), offsets.data());
  vkCmdDraw(commands, 4, quads.xpos.size(), 0, 0);
  vkCmdEndRenderPass(commands);
  frames_.submit();
  frames_.finish();
}

}  // namespace sparkjit::bench
