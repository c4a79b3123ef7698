#include "picture_files.hpp"

#include <fmt/format.h>
#include <stb_image_write.h>

#include <cstdio>
#include <cstring>
#include <random>

#include "sparkjit/error.hpp"

namespace sparkjit::cli {

PendingFile::PendingFile(std::filesystem::path destination) : destination_(std::move(destination)) {
  // Random, because machines that share a folder may also share a process id.
  temporary_ = destination_.parent_path() / fmt::format(".sparkjit-{:08x}.part", std::random_device()());
  if (std::filesystem::exists(destination_) && !std::filesystem::is_regular_file(destination_)) {
    fail("it is not a plain file");
  }
  write("");
}

PendingFile::~PendingFile() { std::remove(temporary_.c_str()); }

void PendingFile::write(std::string_view bytes) const {
  std::FILE* file = std::fopen(temporary_.c_str(), "wb");
  if (file == nullptr) fail(std::strerror(errno));
  const bool whole = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) != 0 || !whole) fail(std::strerror(errno));
}

void PendingFile::commit() const {
  if (std::rename(temporary_.c_str(), destination_.c_str()) != 0) fail(std::strerror(errno));
}

void PendingFile::fail(std::string_view cause) const {
  throw Error(fmt::format("cannot write {}: {}", destination_.string(), cause));
}

void save_png(const Image& image, const std::filesystem::path& path) {
  const PendingFile file(path);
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
