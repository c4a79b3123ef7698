#include "picture_source.hpp"
#include "sparkjit/error.hpp"

// Takes the place of Vulkan in a build without it.
namespace sparkjit {

std::vector<std::string> vulkan_devices() { return {}; }
std::string default_device() { return "cpu"; }

bool gpu::draws_with_vulkan(const DeviceOptions& options) {
  return !options.device.empty() && !names_the_rasteriser(options.device);
}

std::unique_ptr<PictureSource> gpu::make_vulkan_source(const Stage& /*stage*/,
                                                       const DeviceOptions& /*options*/) {
  throw Error(
      "this build draws only on the device 'cpu': for Vulkan, configure it with -DSPARKJIT_RENDERER=ON");
}

}  // namespace sparkjit
