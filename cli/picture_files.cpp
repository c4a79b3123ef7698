#include "picture_files.hpp"

#include <fmt/format.h>
#include <spng.h>
#include <zlib.h>

#include <memory>

#include "sparkjit/error.hpp"

namespace sparkjit::cli {

std::string encode_png(const Image& image) {
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> encoder(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  spng_ihdr header{image.width, image.height, static_cast<std::uint8_t>(image.depth),
                   SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
  spng_set_ihdr(encoder.get(), &header);
  spng_set_option(encoder.get(), SPNG_ENCODE_TO_BUFFER, 1);
  // Trying other filters and searching for repeats takes five times as long, and saves little on particles.
  spng_set_option(encoder.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP);
  spng_set_option(encoder.get(), SPNG_IMG_COMPRESSION_STRATEGY, Z_RLE);
  int error = spng_encode_image(encoder.get(), image.rgba.data(), image.rgba.size(), SPNG_FMT_PNG,
                                SPNG_ENCODE_FINALIZE);
  std::size_t size = 0;
  const std::unique_ptr<void, void (*)(void*)> bytes(
      error == 0 ? spng_get_png_buffer(encoder.get(), &size, &error) : nullptr, std::free);
  if (!bytes) throw Error(fmt::format("cannot encode the picture: {}", spng_strerror(error)));
  return {static_cast<const char*>(bytes.get()), size};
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
