#include "baseline.hpp"

#include "baseline.frag.h"
#include "baseline.vert.h"

namespace sparkjit::bench {
namespace {

constexpr std::array bindings{VkVertexInputBindingDescription{0, 4, VK_VERTEX_INPUT_RATE_INSTANCE},
                              VkVertexInputBindingDescription{1, 4, VK_VERTEX_INPUT_RATE_INSTANCE}};
constexpr std::array attributes{VkVertexInputAttributeDescription{0, 0, VK_FORMAT_R32_SFLOAT},
                                VkVertexInputAttributeDescription{1, 1, VK_FORMAT_R32_SFLOAT}};

}  // namespace

Baseline::Baseline(VkExtent2D size, VkFormat format, std::size_t count)
    : instance_(DeviceOptions{}),
      device_(instance_, ""),
      canvas_(device_.gpu, size, format),
      pass_(gpu::make_render_pass(device_, format, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL)),
      layout_(gpu::make_pipeline_layout(device_, {}, 2 * sizeof(float))),
      pipeline_(gpu::make_pipeline(device_, {.subpass = {pass_},
                                             .layout = layout_,
                                             .vertex_code = baseline_vert,
                                             .fragment_code = baseline_frag,
                                             .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
                                             .bindings = bindings,
                                             .attributes = attributes})),
      positions_(device_.gpu, count * 2 * sizeof(float), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
                 !gpu::shares_memory(device_.gpu)),
      frames_(device_) {}

void Baseline::draw(std::span<const float> xpos, std::span<const float> ypos) {
  VkCommandBuffer commands = frames_.begin();
  const std::array<VkDeviceSize, 2> offsets{0, xpos.size_bytes()};
  positions_.write(offsets[0], xpos.data(), xpos.size_bytes());
  positions_.write(offsets[1], ypos.data(), ypos.size_bytes());
  if (positions_.flush(commands)) {
    gpu::await_transfers(commands, VK_PIPELINE_STAGE_VERTEX_INPUT_BIT, VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT);
  }

  const gpu::Target& target = canvas_.target();
  const std::array size{static_cast<float>(target.extent().width),
                        static_cast<float>(target.extent().height)};
  const std::array<VkBuffer, 2> buffers{positions_, positions_};
  target.begin(commands, {0, 0, 0, 1});
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
  vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof size, size.data());
  vkCmdBindVertexBuffers(commands, 0, buffers.size(), buffers.data(), offsets.data());
  vkCmdDraw(commands, 4, xpos.size(), 0, 0);
  vkCmdEndRenderPass(commands);
  frames_.submit();
  frames_.finish();
}

}  // namespace sparkjit::bench
