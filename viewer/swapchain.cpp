#include "swapchain.hpp"

#include <algorithm>

#include "sparkjit/error.hpp"

namespace sparkjit::gpu {
namespace {

/// A hidden window may never free an image, and the viewer must still answer events.
constexpr std::uint64_t acquire_nanoseconds = 100'000'000;

VkSurfaceFormatKHR choose_format(VkPhysicalDevice physical, VkSurfaceKHR surface) {
  for (const auto offer :
       enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, physical, surface)) {
    if (offer.format == VK_FORMAT_B8G8R8A8_UNORM || offer.format == VK_FORMAT_R8G8B8A8_UNORM) return offer;
  }
  throw Error("the display offers no format with 8 bits for each colour");
}

}  // namespace

Swapchain::Swapchain(const Device& device, VkSurfaceKHR surface)
    : device_(device),
      surface_(surface),
      format_(choose_format(device.physical, surface)),
      pass_(make_render_pass(device, format_.format, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR)) {
  for (Semaphore& semaphore : acquired_) semaphore = make_semaphore();
}

Swapchain::Semaphore Swapchain::make_semaphore() const {
  return {device_, vkCreateSemaphore, VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO},
          "make a semaphore"};
}

void Swapchain::rebuild(VkExtent2D window) {
  VkSurfaceCapabilitiesKHR allowed{};
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical, surface_, &allowed), "query the window");
  const VkExtent2D extent{
      std::clamp(window.width, allowed.minImageExtent.width, allowed.maxImageExtent.width),
      std::clamp(window.height, allowed.minImageExtent.height, allowed.maxImageExtent.height)};
  if (extent.width == 0 || extent.height == 0) return;
  // The lowest bit is the opaque mode, where that is offered.
  const VkCompositeAlphaFlagsKHR alpha = allowed.supportedCompositeAlpha & -allowed.supportedCompositeAlpha;
  const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                      .surface = surface_,
                                      .minImageCount = allowed.minImageCount,
                                      .imageFormat = format_.format,
                                      .imageColorSpace = format_.colorSpace,
                                      .imageExtent = extent,
                                      .imageArrayLayers = 1,
                                      .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                      .preTransform = allowed.currentTransform,
                                      .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alpha),
                                      .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                      .clipped = VK_TRUE,
                                      .oldSwapchain = swapchain_};
  pictures_.clear();
  swapchain_ = {device_, vkCreateSwapchainKHR, info, "make the window's images"};
  for (VkImage image :
       enumerate<VkImage>(vkGetSwapchainImagesKHR, device_.gpu.device, *swapchain_.address())) {
    ImageView view = make_image_view(device_, image, format_.format);
    Target target(device_, pass_, view, extent);
    pictures_.push_back({std::move(view), std::move(target), make_semaphore()});
  }
  built_for_ = window;
  stale_ = false;
}

bool Swapchain::note(VkResult result, std::string_view action) {
  if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR) {
    stale_ = true;
  } else {
    check(result, action);
  }
  return result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
}

const Target* Swapchain::acquire(const Frames& frames, VkExtent2D window) {
  if (window.width == 0 || window.height == 0) return nullptr;
  stale_ |= window.width != built_for_.width || window.height != built_for_.height;
  if (stale_) {
    frames.finish();
    rebuild(window);
  }
  if (stale_) return nullptr;
  const VkResult result = vkAcquireNextImageKHR(device_, swapchain_, acquire_nanoseconds,
                                                acquired_[frames.slot()], VK_NULL_HANDLE, &current_);
  return note(result, "get an image of the window") ? &pictures_[current_].target : nullptr;
}

void Swapchain::present(Frames& frames) {
  const Semaphore& drawn = pictures_[current_].drawn;
  frames.submit(acquired_[frames.slot()], drawn);
  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = drawn.address(),
                              .swapchainCount = 1,
                              .pSwapchains = swapchain_.address(),
                              .pImageIndices = &current_};
  note(vkQueuePresentKHR(device_.queue, &info), "show a picture");
}

}  // namespace sparkjit::gpu
