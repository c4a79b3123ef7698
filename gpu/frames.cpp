#include "frames.hpp"

namespace sparkjit::gpu {

Frames::Frames(const Device& device) : device_(device) {
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                     .queueFamilyIndex = device.queue_family};
  pool_ = {device, vkCreateCommandPool, pool, "make a command pool"};
  const VkCommandBufferAllocateInfo buffers{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = pool_,
                                            .commandBufferCount = frames_in_flight};
  check(vkAllocateCommandBuffers(device, &buffers, commands_.data()), "make command buffers");
  const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  for (auto& done : done_) done = {device, vkCreateFence, fence, "make a fence"};
}

VkCommandBuffer Frames::begin() {
  if (std::exchange(is_in_flight_[slot_], false))
    check(vkWaitForFences(device_, 1, done_[slot_].address(), VK_TRUE, UINT64_MAX), "finish a frame");
  check(vkResetCommandBuffer(commands_[slot_], 0), "reuse a command buffer");
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(commands_[slot_], &info), "begin a frame");
  return commands_[slot_];
}

void Frames::submit(VkSemaphore before, VkSemaphore after) {
  check(vkEndCommandBuffer(commands_[slot_]), "record a frame");
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = before == VK_NULL_HANDLE ? 0U : 1U,
                          .pWaitSemaphores = &before,
                          .pWaitDstStageMask = &stage,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands_[slot_],
                          .signalSemaphoreCount = after == VK_NULL_HANDLE ? 0U : 1U,
                          .pSignalSemaphores = &after};
  check(vkResetFences(device_, 1, done_[slot_].address()), "reuse a fence");
  check(vkQueueSubmit(device_.queue, 1, &info, done_[slot_]), "submit a frame");
  is_in_flight_[slot_] = true;
  slot_ = (slot_ + 1) % frames_in_flight;
}

void Frames::finish() const { check(vkQueueWaitIdle(device_.queue), "finish drawing"); }

}  // namespace sparkjit::gpu
