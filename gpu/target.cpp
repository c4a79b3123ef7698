#include "target.hpp"

#include <algorithm>

#include "frame_plan.hpp"

namespace sparkjit::gpu {
VkExtent2D allowed_extent(const Gpu& gpu, VkExtent2D extent) {
  const VkPhysicalDeviceLimits& limits = gpu.properties.limits;
  const std::uint32_t most =
      std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight});
  drawing::check_size({extent.width, extent.height}, most);
  return extent;
}

RenderPass make_render_pass(VkDevice device, VkFormat format, VkImageLayout final_layout,
                            VkAttachmentLoadOp load) {
  const VkAttachmentDescription attachment{
      .format = format,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .loadOp = load,
      .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
      .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
      .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
      .initialLayout = load == VK_ATTACHMENT_LOAD_OP_LOAD ? final_layout : VK_IMAGE_LAYOUT_UNDEFINED,
      .finalLayout = final_layout};
  const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &color};
  // The pass follows the last frame's drawing and reading of the image, and comes before this one's reading.
  constexpr VkPipelineStageFlags output = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  constexpr VkPipelineStageFlags reading =
      VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
  constexpr VkAccessFlags write = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
  const std::array dependencies{VkSubpassDependency{VK_SUBPASS_EXTERNAL, 0, output | reading, output, write,
                                                    write | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT},
                                VkSubpassDependency{0, VK_SUBPASS_EXTERNAL, output, output | reading, write,
                                                    VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_SHADER_READ_BIT}};
  const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .attachmentCount = 1,
                                    .pAttachments = &attachment,
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass,
                                    .dependencyCount = dependencies.size(),
                                    .pDependencies = dependencies.data()};
  return {device, vkCreateRenderPass, info, "make a render pass"};
}

Target::Target(VkDevice device, VkRenderPass pass, VkImageView view, VkExtent2D extent)
    : pass_(pass), extent_(extent) {
  const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = pass,
                                     .attachmentCount = 1,
                                     .pAttachments = &view,
                                     .width = extent.width,
                                     .height = extent.height,
                                     .layers = 1};
  framebuffer_ = {device, vkCreateFramebuffer, info, "make a framebuffer"};
}

void Target::begin(VkCommandBuffer commands, const Color& background, VkRenderPass pass) const {
  const auto [red, green, blue, alpha] = background;
  const VkClearValue clear{.color = {.float32 = {red * alpha, green * alpha, blue * alpha, alpha}}};
  const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass != VK_NULL_HANDLE ? pass : pass_,
                                   .framebuffer = framebuffer_,
                                   .renderArea = {.extent = extent_},
                                   .clearValueCount = 1,
                                   .pClearValues = &clear};
  vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
  const VkViewport viewport{0, 0, static_cast<float>(extent_.width), static_cast<float>(extent_.height),
                            0, 1};
  vkCmdSetViewport(commands, 0, 1, &viewport);
  vkCmdSetScissor(commands, 0, 1, &info.renderArea);
}

Canvas::Canvas(const Gpu& gpu, VkExtent2D extent, VkFormat format)
    : format_(format),
      texture_(gpu, allowed_extent(gpu, extent), format,
               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT),
      pass_(make_render_pass(gpu.device, format, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL)),
      target_(gpu.device, pass_, texture_.view(), extent),
      pixels_(gpu, VkDeviceSize{format == deep_format ? 8U : 4U} * extent.width * extent.height,
              VK_BUFFER_USAGE_TRANSFER_DST_BIT, Reach::host) {}

Image Canvas::read(Frames& frames) const {
  VkCommandBuffer commands = frames.begin();
  const VkBufferImageCopy region = texture_.whole();
  vkCmdCopyImageToBuffer(commands, texture_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels_, 1, &region);
  await_transfers(commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
  frames.submit();
  frames.finish();

  const auto [width, height] = target_.extent();
  const auto* first = reinterpret_cast<const std::uint8_t*>(pixels_.data());
  const std::uint32_t depth = format_ == deep_format ? 16 : 8;
  Image image{width, height, {first, first + std::size_t{depth} / 2 * width * height}, depth};
  for (std::size_t offset = 0; format_ == VK_FORMAT_B8G8R8A8_UNORM && offset < image.rgba.size(); offset += 4)
    std::swap(image.rgba[offset], image.rgba[offset + 2]);
  return image;
}

}  // namespace sparkjit::gpu
