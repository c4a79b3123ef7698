#include "image_file.hpp"

// A copy of our own. A shared one would be replaced by the host's, with its settings and its allocator.
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#include <fmt/format.h>
#include <stb/stb_image.h>

#include <memory>

#include "sparkjit/error.hpp"

namespace sparkjit {

Image read_image_file(const std::filesystem::path& path) {
  constexpr int largest_side = 16384;
  int width = 0, height = 0;
  if (stbi_info(path.c_str(), &width, &height, nullptr) != 0 && std::max(width, height) > largest_side)
    throw Error(
        fmt::format("this image is {} by {}, past the limit of {} a side", width, height, largest_side));
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(stbi_load(path.c_str(), &width, &height, nullptr, 4),
                                                         stbi_image_free);
  if (!pixels) {
    const std::string cause = fmt::format("it is no PNG, is damaged, or is past the limit of {} a side ({})",
                                          largest_side, stbi_failure_reason());
    throw Error(fmt::format("cannot read the image {}: {}", path.string(),
                            std::filesystem::exists(path) ? cause : "no such file"));
  }
  return {static_cast<std::uint32_t>(width),
          static_cast<std::uint32_t>(height),
          {pixels.get(), pixels.get() + std::size_t{4} * width * height}};
}

}  // namespace sparkjit
