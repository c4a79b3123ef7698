#include "picture_files.hpp"

#include <fmt/format.h>
#include <stb_image_write.h>

#include "sparkjit/error.hpp"

namespace sparkjit::cli {

void save_png(const Image& image, const PendingFile& file) {
  std::string bytes;
  const auto append = [](void* context, void* data, int size) {
    static_cast<std::string*>(context)->append(static_cast<const char*>(data), size);
  };
  const int width = static_cast<int>(image.width), height = static_cast<int>(image.height);
  // The encoder counts bytes in an int.
  if (image.rgba.size() > std::size_t{1} << 30 ||
      stbi_write_png_to_func(append, &bytes, width, height, 4, image.rgba.data(), 0) == 0) {
    file.fail("the picture is too large to encode");
  }
  file.write(bytes);
  file.commit();
}

NamePattern::NamePattern(const std::string& text) : before_(text) {
  const std::size_t name = text.rfind('/') + 1;
  for (std::size_t at = text.find('%', name); at != std::string::npos; at = text.find('%', at + 1)) {
    const std::size_t end = text.find_first_not_of("0123456789", at + 1);
    if (end > at + 3 || text[end] != 'd') continue;
    digits_ = std::max(std::stoi("0" + text.substr(at + 1, end - at - 1)), 1);
    before_ = text.substr(0, at);
    after_ = text.substr(end + 1);
    return;
  }
}

std::string NamePattern::name(std::uint64_t number) const {
  return is_numbered() ? fmt::format("{}{:0{}}{}", before_, number, digits_, after_) : before_;
}

}  // namespace sparkjit::cli
