#include "device.hpp"
#include "drawing.hpp"
#include "frames.hpp"
#include "sparkjit/vulkan_painter.hpp"
#include "target.hpp"

namespace sparkjit::test {
namespace {

/// A depth pass, then a colour pass over it, both with four samples.
gpu::RenderPass make_engine_pass(VkDevice device) {
  constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
  const auto attachment = [](VkFormat format) {
    return VkAttachmentDescription{.format = format,
                                   .samples = VK_SAMPLE_COUNT_4_BIT,
                                   .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                   .finalLayout = general};
  };
  const std::array attachments{attachment(gpu::picture_format), attachment(VK_FORMAT_D16_UNORM)};
  const VkAttachmentReference color{0, general}, depth{1, general};
  const std::array subpasses{
      VkSubpassDescription{.pDepthStencilAttachment = &depth},
      VkSubpassDescription{
          .colorAttachmentCount = 1, .pColorAttachments = &color, .pDepthStencilAttachment = &depth}};
  const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .attachmentCount = attachments.size(),
                                    .pAttachments = attachments.data(),
                                    .subpassCount = subpasses.size(),
                                    .pSubpasses = subpasses.data()};
  return {device, vkCreateRenderPass, info, "make a render pass"};
}

TEST(HostPass, PipelinesSuitALaterSubpassWithDepthAndSamples) {
  const gpu::Instance instance(validated());
  const gpu::Device device(instance, "");
  const gpu::RenderPass pass = make_engine_pass(device);
  const World world = world_after("[[list]]\nname = 'all'\n[[sprite]]\nlists = ['all']", 0);
  VulkanPainter painter({device.physical, device, pass, 1, VK_SAMPLE_COUNT_4_BIT}, world.scene().stage());
  gpu::Frames frames(device);
  EXPECT_EQ(painter.prepare(frames.begin(), world, View::of(world)).draws, 1);
  frames.submit();
}

TEST(HostPass, NeedsADevice) { EXPECT_THROW(VulkanPainter({}, square_stage()), Error); }

}  // namespace
}  // namespace sparkjit::test
