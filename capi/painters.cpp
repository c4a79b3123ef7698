#include "boundary.hpp"
#include "sparkjit/vulkan.h"
#include "sparkjit/vulkan_painter.hpp"

using namespace sparkjit;
using namespace sparkjit::capi;

struct sj_painter : ForWorld<VulkanPainter> {};

namespace {

VulkanPainter& painter_for(const sj_world* world, sj_painter* painter, VkCommandBuffer commands) {
  if (commands == VK_NULL_HANDLE) refuse_null("commands");
  return drawer_for(world, painter, "painter");
}

}  // namespace

sj_status sj_painter_create(sj_world* world, const sj_vulkan_target* target, sj_painter** painter) {
  return on_world(world, [&](World& w) {
    required(painter, "painter") = nullptr;
    const auto [physical_device, device, pass, subpass, samples] = required(target, "target");
    const VulkanTarget where{physical_device, device, pass, subpass,
                             std::max(samples, VK_SAMPLE_COUNT_1_BIT)};
    *painter = new sj_painter{{{where, w.stage()}, world}};
  });
}

void sj_painter_destroy(sj_painter* painter) { delete painter; }

sj_status sj_painter_prepare(sj_world* world, sj_painter* painter, VkCommandBuffer commands,
                             const sj_view* view) {
  return on_world(world, [&](World& w) {
    painter_for(world, painter, commands).prepare(commands, w, to_view(*world, view));
  });
}

sj_status sj_painter_draw(sj_world* world, sj_painter* painter, VkCommandBuffer commands) {
  return on_world(world, [&](World&) { painter_for(world, painter, commands).draw(commands); });
}
