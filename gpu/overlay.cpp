#include "overlay.hpp"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_vulkan.h>
#include <imgui.h>

#include <cmath>

namespace sparkjit::gpu {
namespace {

/// How much larger than usual things must be in pixels to look their usual size on this screen.
float screen_scale(const Window& window) {
  float scale = 1;
  glfwGetWindowContentScale(window.handle(), &scale, nullptr);
  return std::max(scale, 1.0F);
}

ImGuiStyle scaled_style(float scale) {
  ImGuiStyle style;
  style.WindowRounding = 6;
  style.FrameRounding = style.GrabRounding = 3;
  style.WindowBorderSize = 0;
  style.Colors[ImGuiCol_WindowBg] = {0.09F, 0.1F, 0.13F, 0.88F};
  style.ScaleAllSizes(scale);
  return style;
}

}  // namespace

Overlay::Overlay(const Window& window, const Device& device, VkRenderPass pass, Frames& frames)
    : window_(window), device_(device), font_scale_(screen_scale(window)) {
  const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1};
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = 1,
                                        .poolSizeCount = 1,
                                        .pPoolSizes = &size};
  pool_ = {device, vkCreateDescriptorPool, pool, "make a descriptor pool"};

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImFontConfig font;
  font.SizePixels = std::round(13 * font_scale_);
  ImGui::GetIO().Fonts->AddFontDefault(&font);
  ImGui_ImplGlfw_InitForVulkan(window.handle(), true);
  ImGui_ImplVulkan_InitInfo info{.Instance = window.instance(),
                                 .PhysicalDevice = device.physical,
                                 .Device = device,
                                 .QueueFamily = device.queue_family,
                                 .Queue = device.queue,
                                 .DescriptorPool = pool_,
                                 .MinImageCount = frames_in_flight,
                                 .ImageCount = frames_in_flight,
                                 .CheckVkResultFn = [](VkResult result) { check(result, "draw the panel"); }};
  ImGui_ImplVulkan_Init(&info, pass);
  ImGui_ImplVulkan_CreateFontsTexture(frames.begin());
  frames.submit();
  frames.finish();
  ImGui_ImplVulkan_DestroyFontUploadObjects();
}

Overlay::~Overlay() {
  vkDeviceWaitIdle(device_);
  ImGui_ImplVulkan_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Overlay::begin() {
  ImGui_ImplVulkan_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  // The window may have moved to another screen. Some systems measure it in units larger than pixels.
  ImGuiIO& io = ImGui::GetIO();
  // ImGui asks for the two sizes one after the other, so during a resize their ratio can be anything.
  const float scale = std::max(screen_scale(window_) / std::max(io.DisplayFramebufferScale.x, 1.0F), 1.0F);
  io.FontGlobalScale = scale / font_scale_;
  ImGui::GetStyle() = scaled_style(scale);
  ImGui::NewFrame();
}

void Overlay::end() { ImGui::Render(); }

void Overlay::draw(VkCommandBuffer commands) {
  ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), commands);
}

}  // namespace sparkjit::gpu
