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

/// ImGui has moved the render pass twice since 1.86.
void start_backend(auto& info, VkRenderPass pass) {
  if constexpr (requires { info.PipelineInfoMain; }) {
    info.PipelineInfoMain.RenderPass = pass;
    ImGui_ImplVulkan_Init(&info);
  } else if constexpr (requires { info.RenderPass; }) {
    info.RenderPass = pass;
    ImGui_ImplVulkan_Init(&info);
  } else {
    ImGui_ImplVulkan_Init(&info, pass);
  }
}

}  // namespace

Overlay::Overlay(const Window& window, const Device& device, VkRenderPass pass,
                 [[maybe_unused]] Frames& frames)
    : window_(window), device_(device), font_scale_(screen_scale(window)) {
  // Enough for any version of ImGui. Later ones keep several font textures, and free them.
  constexpr std::uint32_t each = 8;
  const std::array<VkDescriptorPoolSize, 3> sizes{{{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, each},
                                                   {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, each},
                                                   {VK_DESCRIPTOR_TYPE_SAMPLER, each}}};
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                                        .maxSets = each * sizes.size(),
                                        .poolSizeCount = sizes.size(),
                                        .pPoolSizes = sizes.data()};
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
  start_backend(info, pass);
#if IMGUI_VERSION_NUM < 19000  // Later ones send the font themselves.
  ImGui_ImplVulkan_CreateFontsTexture(frames.begin());
  frames.submit();
  frames.finish();
  ImGui_ImplVulkan_DestroyFontUploadObjects();
#endif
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
  ImGui::GetStyle() = scaled_style(scale);
#if IMGUI_VERSION_NUM < 19200
  io.FontGlobalScale = scale / font_scale_;
#else
  ImGui::GetStyle().FontScaleMain = scale / font_scale_;
#endif
  ImGui::NewFrame();
}

void Overlay::end() { ImGui::Render(); }

void Overlay::draw(VkCommandBuffer commands) {
  ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), commands);
}

}  // namespace sparkjit::gpu
