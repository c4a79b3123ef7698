/* A host with its own Vulkan device, pass and command buffer. sparkjit's part is `draw_frame` and the
 * painter in `main`; the rest stands for an engine. It saves the last picture as a PPM file. */
#include <sparkjit/vulkan.h>

#include "open_scene.h"

#define TRY(call) ((call) < VK_SUCCESS ? fail("Vulkan failed in " #call) : (void)0)

static const VkFormat format = VK_FORMAT_B8G8R8A8_UNORM;

typedef struct Engine {
  VkExtent2D size;
  VkInstance instance;
  VkPhysicalDevice physical_device;
  VkDevice device;
  VkQueue queue;
  VkCommandPool pool;
  VkCommandBuffer commands;
  VkRenderPass pass;
  VkImage image;
  VkImageView view;
  VkFramebuffer framebuffer;
  VkBuffer pixels;
  VkDeviceMemory image_memory, pixel_memory;
} Engine;

static uint32_t graphics_family(VkPhysicalDevice physical_device) {
  VkQueueFamilyProperties families[16];
  uint32_t count = 16;
  vkGetPhysicalDeviceQueueFamilyProperties(physical_device, &count, families);
  uint32_t family = 0;
  while (family < count && !(families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT)) ++family;
  if (family == count) fail("this Vulkan device cannot draw");
  return family;
}

static void open_device(Engine* e) {
  const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo instance = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                         .pApplicationInfo = &application};
  TRY(vkCreateInstance(&instance, NULL, &e->instance));
  uint32_t count = 1;
  TRY(vkEnumeratePhysicalDevices(e->instance, &count, &e->physical_device));
  if (count == 0) fail("there is no Vulkan device");

  const uint32_t family = graphics_family(e->physical_device);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = family, .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue};
  TRY(vkCreateDevice(e->physical_device, &device, NULL, &e->device));
  vkGetDeviceQueue(e->device, family, 0, &e->queue);

  const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                        .queueFamilyIndex = family};
  TRY(vkCreateCommandPool(e->device, &pool, NULL, &e->pool));
  const VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                .commandPool = e->pool, .commandBufferCount = 1};
  TRY(vkAllocateCommandBuffers(e->device, &commands, &e->commands));
}

static VkDeviceMemory allocate(const Engine* e, VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(e->physical_device, &kinds);
  VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
  // Vulkan promises a type with the flags that this program asks for.
  while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
         (kinds.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags) {
    ++info.memoryTypeIndex;
  }
  VkDeviceMemory memory = VK_NULL_HANDLE;
  TRY(vkAllocateMemory(e->device, &info, NULL, &memory));
  return memory;
}

static void make_pass(Engine* e) {
  const VkAttachmentDescription attachment = {.format = format,
                                              .samples = VK_SAMPLE_COUNT_1_BIT,
                                              .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                              .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
  const VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
  const VkSubpassDependency before_copy = {.dstSubpass = VK_SUBPASS_EXTERNAL,
                                           .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                           .dstStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
                                           .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                           .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT};
  const VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                       .attachmentCount = 1,
                                       .pAttachments = &attachment,
                                       .subpassCount = 1,
                                       .pSubpasses = &subpass,
                                       .dependencyCount = 1,
                                       .pDependencies = &before_copy};
  TRY(vkCreateRenderPass(e->device, &pass, NULL, &e->pass));
}

static void make_picture(Engine* e) {
  const VkImageCreateInfo image = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = format,
      .extent = {e->size.width, e->size.height, 1},
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
  VkMemoryRequirements needs;
  TRY(vkCreateImage(e->device, &image, NULL, &e->image));
  vkGetImageMemoryRequirements(e->device, e->image, &needs);
  e->image_memory = allocate(e, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  TRY(vkBindImageMemory(e->device, e->image, e->image_memory, 0));

  const VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = e->image,
                                      .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  TRY(vkCreateImageView(e->device, &view, NULL, &e->view));
  const VkFramebufferCreateInfo framebuffer = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                               NULL,
                                               0,
                                               e->pass,
                                               1,
                                               &e->view,
                                               e->size.width,
                                               e->size.height,
                                               1};
  TRY(vkCreateFramebuffer(e->device, &framebuffer, NULL, &e->framebuffer));

  const VkBufferCreateInfo pixels = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = (VkDeviceSize)4 * e->size.width * e->size.height,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  TRY(vkCreateBuffer(e->device, &pixels, NULL, &e->pixels));
  vkGetBufferMemoryRequirements(e->device, e->pixels, &needs);
  e->pixel_memory =
      allocate(e, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  TRY(vkBindBufferMemory(e->device, e->pixels, e->pixel_memory, 0));
}

static void begin_commands(const Engine* e) {
  const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  TRY(vkBeginCommandBuffer(e->commands, &begin));
}

static void finish_commands(const Engine* e) {
  const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                               .pCommandBuffers = &e->commands};
  TRY(vkEndCommandBuffer(e->commands));
  TRY(vkQueueSubmit(e->queue, 1, &submit, VK_NULL_HANDLE));
  TRY(vkQueueWaitIdle(e->queue));
}

static void draw_frame(const Engine* e, sj_world* world, sj_painter* painter, sj_color background) {
  sj_view view;
  check(world, sj_world_view(world, e->size.width, e->size.height, &view));
  begin_commands(e);
  check(world, sj_painter_prepare(world, painter, e->commands, &view));

  const VkClearValue clear = {.color = {.float32 = {background.red, background.green, background.blue, 1}}};
  const VkRenderPassBeginInfo pass = {
      VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL, e->pass, e->framebuffer, {{0, 0}, e->size}, 1, &clear};
  const VkViewport viewport = {0, 0, (float)e->size.width, (float)e->size.height, 0, 1};
  vkCmdBeginRenderPass(e->commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
  vkCmdSetViewport(e->commands, 0, 1, &viewport);
  vkCmdSetScissor(e->commands, 0, 1, &pass.renderArea);
  // The host's own draws go before and after this.
  check(world, sj_painter_draw(world, painter, e->commands));
  vkCmdEndRenderPass(e->commands);
  finish_commands(e);
}

static void save(const Engine* e, const char* path) {
  const VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {e->size.width, e->size.height, 1}};
  const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                                   VK_ACCESS_HOST_READ_BIT};
  begin_commands(e);
  vkCmdCopyImageToBuffer(e->commands, e->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, e->pixels, 1, &whole);
  vkCmdPipelineBarrier(e->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &to_host, 0, NULL, 0, NULL);
  finish_commands(e);

  void* bgra = NULL;
  TRY(vkMapMemory(e->device, e->pixel_memory, 0, VK_WHOLE_SIZE, 0, &bgra));
  FILE* file = fopen(path, "wb");
  if (file == NULL) fail("cannot open the picture's file");
  fprintf(file, "P6\n%u %u\n255\n", e->size.width, e->size.height);
  for (size_t n = 0; n < (size_t)e->size.width * e->size.height; ++n) {
    for (int part = 2; part >= 0; --part) fputc(((const uint8_t*)bgra)[4 * n + part], file);
  }
  if (ferror(file) || fclose(file) != 0) fail("cannot write the picture");
}

static void close_engine(const Engine* e) {
  vkDestroyBuffer(e->device, e->pixels, NULL);
  vkDestroyFramebuffer(e->device, e->framebuffer, NULL);
  vkDestroyImageView(e->device, e->view, NULL);
  vkDestroyImage(e->device, e->image, NULL);
  vkFreeMemory(e->device, e->pixel_memory, NULL);
  vkFreeMemory(e->device, e->image_memory, NULL);
  vkDestroyRenderPass(e->device, e->pass, NULL);
  vkDestroyCommandPool(e->device, e->pool, NULL);
  vkDestroyDevice(e->device, NULL);
  vkDestroyInstance(e->instance, NULL);
}

int main(int argc, char** argv) {
  if (argc != 4) fail("usage: vulkan_host SCENE STEPS OUT.ppm");
  sj_scene* scene = NULL;
  sj_world* world = open_scene(argv[1], NULL, &scene);
  const sj_stage* stage = sj_scene_stage(scene);
  Engine engine = {.size = {stage->size[0], stage->size[1]}};
  open_device(&engine);
  make_pass(&engine);
  make_picture(&engine);

  const sj_vulkan_target target = {
      .physical_device = engine.physical_device, .device = engine.device, .pass = engine.pass};
  sj_painter* painter = NULL;
  check(world, sj_painter_create(world, &target, &painter));
  for (long steps = read_steps(argv[2]); steps > 0; --steps) {
    check(world, sj_world_step(world));
    draw_frame(&engine, world, painter, stage->background);
  }
  save(&engine, argv[3]);

  sj_painter_destroy(painter);
  close_engine(&engine);
  sj_world_destroy(world);
  sj_scene_destroy(scene);
  return 0;
}
