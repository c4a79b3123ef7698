#include "sparkjit/vulkan_painter.hpp"

#include "painter.hpp"
#include "sparkjit/error.hpp"

namespace sparkjit {
namespace {

gpu::Gpu describe(const VulkanTarget& target) {
  if (target.physical_device == VK_NULL_HANDLE || target.device == VK_NULL_HANDLE ||
      target.pass == VK_NULL_HANDLE) {
    throw Error("a painter needs a physical device, a device and a render pass");
  }
  gpu::Gpu gpu{target.device};
  vkGetPhysicalDeviceProperties(target.physical_device, &gpu.properties);
  vkGetPhysicalDeviceMemoryProperties(target.physical_device, &gpu.memory);
  return gpu;
}

}  // namespace

struct VulkanPainter::State {
  explicit State(const VulkanTarget& target)
      : device(describe(target)), painter(device, {target.pass, target.subpass, target.samples}, {}) {}

  gpu::Gpu device;
  gpu::Painter painter;
};

VulkanPainter::VulkanPainter(const VulkanTarget& target, const Stage& stage)
    : state_(std::make_unique<State>(target)) {
  state_->painter.set_stage(drawing::BakedStage(stage, state_->device.stage_limits()));
}

VulkanPainter::VulkanPainter(VulkanPainter&&) noexcept = default;
VulkanPainter& VulkanPainter::operator=(VulkanPainter&&) noexcept = default;
VulkanPainter::~VulkanPainter() = default;

DrawStatistics VulkanPainter::prepare(VkCommandBuffer commands, const World& world, const View& view) {
  state_->painter.follow(world);
  return state_->painter.prepare(commands, drawing::blocks_of(world), view);
}

void VulkanPainter::draw(VkCommandBuffer commands) const {
  for (const gpu::Painter::Layer& layer : state_->painter.layers()) state_->painter.draw(commands, layer);
}

}  // namespace sparkjit
