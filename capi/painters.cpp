#include "boundary.hpp"
#include "sparkjit/vulkan.h"
#include "sparkjit/vulkan_painter.hpp"

using namespace sparkjit;
using namespace sparkjit::capi;

struct sj_painter {
  VulkanPainter painter;
  const sj_world* world;
};

namespace {

VulkanPainter& painter_for(const sj_world* world, sj_painter* painter, VkCommandBuffer commands) {
  if (commands == VK_NULL_HANDLE) refuse_null("commands");
  // It knows the blocks that it has sent by their versions, which only one world keeps apart.
  if (required(painter, "painter").world != world) throw Error("this painter was made for another world");
  return painter->painter;
}

}  // namespace

sj_status sj_world_view(sj_world* world, uint32_t width, uint32_t height, sj_view* view) {
  return on_world(world, [&](World& w) {
    const View from = View::of(w, {width, height});
    required(view, "view") = {{from.size[0], from.size[1]},
                              {from.center[0], from.center[1]},
                              from.zoom,
                              from.rotation,
                              from.lag,
                              1};
  });
}

sj_status sj_painter_create(sj_world* world, const sj_vulkan_target* target, sj_painter** painter) {
  return on_world(world, [&](World& w) {
    required(painter, "painter") = nullptr;
    const auto [physical_device, device, pass, subpass, samples] = required(target, "target");
    const VulkanTarget where{physical_device, device, pass, subpass,
                             std::max(samples, VK_SAMPLE_COUNT_1_BIT)};
    *painter = new sj_painter{{where, w.stage()}, world};
  });
}

void sj_painter_destroy(sj_painter* painter) { delete painter; }

sj_status sj_painter_prepare(sj_world* world, sj_painter* painter, VkCommandBuffer commands,
                             const sj_view* view) {
  return on_world(world, [&](World& w) {
    const sj_view& from = required(view, "view");
    painter_for(world, painter, commands)
        .prepare(commands, w,
                 {std::to_array(from.size), std::to_array(from.center), from.zoom, from.rotation, from.lag,
                  from.blur != 0});
  });
}

sj_status sj_painter_draw(sj_world* world, sj_painter* painter, VkCommandBuffer commands) {
  return on_world(world, [&](World&) { painter_for(world, painter, commands).draw(commands); });
}
