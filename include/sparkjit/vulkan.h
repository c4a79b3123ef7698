/* Drawing into the host's own Vulkan render pass, from C. <sparkjit/vulkan_painter.hpp> has the rules. */
#ifndef SPARKJIT_VULKAN_H
#define SPARKJIT_VULKAN_H

#include <vulkan/vulkan_core.h>

#include "sparkjit/sparkjit.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sj_painter sj_painter;

/* The subpass has one colour attachment. A depth attachment is neither tested nor written. */
typedef struct sj_vulkan_target {
  VkPhysicalDevice physical_device;
  VkDevice device;
  VkRenderPass pass;
  uint32_t subpass;
  VkSampleCountFlagBits samples; /* 0 for one. */
} sj_vulkan_target;

/* A painter draws one world, and leaves its messages there. */
sj_status sj_painter_create(sj_world* world, const sj_vulkan_target* target, sj_painter** painter);
/* The device must have finished its frames. */
void sj_painter_destroy(sj_painter* painter);
/* Once a frame, outside a render pass: sends what has changed. The frame before last must have finished. */
sj_status sj_painter_prepare(sj_world* world, sj_painter* painter, VkCommandBuffer commands,
                             const sj_view* view);
/* Inside the pass, with the viewport and scissor set: records the draws. */
sj_status sj_painter_draw(sj_world* world, sj_painter* painter, VkCommandBuffer commands);

#ifdef __cplusplus
}
#endif

#endif
