#include "device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <mutex>

#include "picture_source.hpp"
#include "sparkjit/error.hpp"

namespace sparkjit::gpu {
namespace {

constexpr const char* no_device_message =
    "there is no Vulkan device to draw with: install your graphics card's driver, or mesa-vulkan-drivers "
    "for a software one";

struct Candidate {
  VkPhysicalDevice physical;
  VkPhysicalDeviceProperties properties;
};

int preference(const Candidate& candidate) {
  switch (candidate.properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 0;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 1;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 3;
    default: return 2;
  }
}

std::optional<std::uint32_t> find_queue_family(VkPhysicalDevice physical, VkSurfaceKHR surface) {
  const auto families =
      enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, physical);
  for (std::uint32_t index = 0; index < families.size(); ++index) {
    VkBool32 presents = VK_TRUE;
    if (surface != VK_NULL_HANDLE) {
      check(vkGetPhysicalDeviceSurfaceSupportKHR(physical, index, surface, &presents), "query the window");
    }
    constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    if ((families[index].queueFlags & needed) == needed && presents == VK_TRUE) return index;
  }
  return std::nullopt;
}

bool asks_for_vulkan(const DeviceOptions& options) {
  return !options.device.empty() || options.on_validation || options.force_staging ||
         options.compute == ComputePass::always;
}

bool can_sum_light(VkPhysicalDevice physical) {
  const auto has = [&](VkFormat format, VkFormatFeatureFlags feature) {
    VkFormatProperties properties{};
    vkGetPhysicalDeviceFormatProperties(physical, format, &properties);
    return (properties.optimalTilingFeatures & feature) != 0;
  };
  return has(light_format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT) &&
         has(deep_format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT);
}

/// The devices that can draw, best first.
std::vector<Candidate> list_candidates(VkInstance instance) {
  std::vector<Candidate> candidates;
  for (VkPhysicalDevice physical : enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
    Candidate candidate{physical};
    vkGetPhysicalDeviceProperties(physical, &candidate.properties);
    if (!find_queue_family(physical, VK_NULL_HANDLE)) continue;
    candidates.insert(std::ranges::upper_bound(candidates, preference(candidate), {}, preference), candidate);
  }
  return candidates;
}

bool is_wanted(std::string_view wanted, std::size_t index, std::string_view name) {
  if (wanted.empty()) return true;
  if (wanted.size() == 1 && std::isdigit(static_cast<unsigned char>(wanted[0])) != 0) {
    return wanted == std::to_string(index);
  }
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return !std::ranges::search(name, wanted, {}, lower, lower).empty();
}

Candidate choose(VkInstance instance, std::string_view wanted, VkSurfaceKHR surface) {
  const std::vector<Candidate> candidates = list_candidates(instance);
  if (candidates.empty()) throw Error(no_device_message);
  std::string choices = "\n  cpu: sparkjit's own rasteriser";
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const Candidate& candidate = candidates[index];
    const char* name = candidate.properties.deviceName;
    if (is_wanted(wanted, index, name) && find_queue_family(candidate.physical, surface)) return candidate;
    choices += fmt::format("\n  {}: {}", index, name);
  }
  throw Error(fmt::format("no Vulkan device{} can draw {}; the devices are:{}",
                          wanted.empty() ? "" : fmt::format(" that matches '{}'", wanted),
                          surface == VK_NULL_HANDLE ? "here" : "in this window", choices));
}

VKAPI_ATTR VkBool32 VKAPI_CALL forward_message(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                               VkDebugUtilsMessageTypeFlagsEXT,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data, void* user) {
  (*static_cast<std::function<void(std::string_view)>*>(user))(data->pMessage);
  return VK_FALSE;
}

/// The loader unloads a driver with its last instance, and NVIDIA's stops loading after about ten times.
void keep_drivers_loaded() {
  static VkInstance keeper = VK_NULL_HANDLE;
  static std::once_flag made;
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  std::call_once(made, vkCreateInstance, &info, nullptr, &keeper);
}

/// Calls `visit` with the devices, of which there are none without a driver.
auto with_candidates(auto visit) {
  std::optional<Instance> instance;
  try {
    instance.emplace(DeviceOptions{});
  } catch (const Error&) {
    return visit(std::vector<Candidate>{});
  }
  return visit(list_candidates(*instance));
}

template <typename Function>
Function extension_function(VkInstance instance, const char* name) {
  return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, name));
}

}  // namespace

void check(VkResult result, std::string_view action) {
  if (result >= VK_SUCCESS) return;
  const auto cause = [&]() -> std::string {
    switch (result) {
      case VK_ERROR_OUT_OF_HOST_MEMORY: return "out of memory";
      case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "out of device memory";
      case VK_ERROR_DEVICE_LOST: return "the device was lost";
      case VK_ERROR_SURFACE_LOST_KHR: return "the window was lost";
      case VK_ERROR_LAYER_NOT_PRESENT: return "the package vulkan-validationlayers is not installed";
      default: return fmt::format("VkResult {}", static_cast<int>(result));
    }
  };
  throw Error(fmt::format("Vulkan could not {}: {}", action, cause()));
}

Instance::Instance(const DeviceOptions& options, std::span<const char* const> extensions)
    : on_validation_(options.on_validation) {
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const auto synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                         .enabledValidationFeatureCount = 1,
                                         .pEnabledValidationFeatures = &synchronisation};
  std::vector<const char*> names(extensions.begin(), extensions.end());
  if (on_validation_) {
    names.insert(names.end(), {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
  }
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "sparkjit",
                                      .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = on_validation_ ? &features : nullptr,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = on_validation_ ? 1U : 0U,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = static_cast<std::uint32_t>(names.size()),
                                  .ppEnabledExtensionNames = names.data()};
  const VkResult result = vkCreateInstance(&info, nullptr, &instance_);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) throw Error(no_device_message);
  check(result, "start");
  keep_drivers_loaded();
  if (!on_validation_) return;

  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType =
          VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = forward_message,
      .pUserData = &on_validation_};
  const auto create =
      extension_function<PFN_vkCreateDebugUtilsMessengerEXT>(instance_, "vkCreateDebugUtilsMessengerEXT");
  check(create(instance_, &messenger, nullptr, &messenger_), "listen to the validation layer");
}

Instance::~Instance() {
  if (messenger_ != VK_NULL_HANDLE) {
    extension_function<PFN_vkDestroyDebugUtilsMessengerEXT>(instance_, "vkDestroyDebugUtilsMessengerEXT")(
        instance_, messenger_, nullptr);
  }
  vkDestroyInstance(instance_, nullptr);
}

Device::Device(VkInstance instance, std::string_view wanted, VkSurfaceKHR surface) {
  const Candidate chosen = choose(instance, wanted, surface);
  physical = chosen.physical;
  queue_family = *find_queue_family(physical, surface);
  gpu.properties = chosen.properties;
  vkGetPhysicalDeviceMemoryProperties(physical, &gpu.memory);

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
  const char* const swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue_info,
                                .enabledExtensionCount = surface == VK_NULL_HANDLE ? 0U : 1U,
                                .ppEnabledExtensionNames = &swapchain};
  check(vkCreateDevice(physical, &info, nullptr, &gpu.device), "open the device");
  vkGetDeviceQueue(gpu.device, queue_family, 0, &queue);
}

Device::~Device() { vkDestroyDevice(gpu.device, nullptr); }

bool suits(VkPhysicalDevice physical, const DeviceOptions& options) {
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(physical, &properties);
  const bool is_wanted = asks_for_vulkan(options) || properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
  return !names_the_rasteriser(options.device) && is_wanted && can_sum_light(physical);
}

bool draws_with_vulkan(const DeviceOptions& options) {
  if (names_the_rasteriser(options.device)) return false;
  if (!asks_for_vulkan(options)) return !names_the_rasteriser(default_device());
  return suits(choose(Instance(DeviceOptions{}), options.device, VK_NULL_HANDLE).physical, options);
}

}  // namespace sparkjit::gpu

std::vector<std::string> sparkjit::vulkan_devices() {
  return gpu::with_candidates([](const std::vector<gpu::Candidate>& candidates) {
    std::vector<std::string> names(candidates.size());
    std::ranges::transform(candidates, names.begin(),
                           [](const gpu::Candidate& candidate) { return candidate.properties.deviceName; });
    return names;
  });
}

std::string sparkjit::default_device() {
  return gpu::with_candidates([](const std::vector<gpu::Candidate>& candidates) -> std::string {
    const bool has_card =
        !candidates.empty() && candidates[0].properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
    return has_card && gpu::can_sum_light(candidates[0].physical) ? candidates[0].properties.deviceName
                                                                  : "cpu";
  });
}
