#include "stage_reader.hpp"

#include <fmt/format.h>
#include <stb_image.h>

#include <charconv>

namespace sparkjit {
namespace {

constexpr double largest_size = 1 << 20;
constexpr int largest_image_side = 16384;

std::optional<Color> read_color(const Field& field) {
  const std::optional<std::string> text = field.text();
  if (!text) return std::nullopt;
  const std::string digits = text->size() == 7 ? *text + "ff" : *text;
  std::uint32_t rgba = 0;
  if (digits.size() != 9 || digits[0] != '#' ||
      std::from_chars(&digits[1], &digits[9], rgba, 16).ptr != &digits[9]) {
    return field.expected(R"(a colour, "#rrggbb" or "#rrggbbaa")");
  }
  const auto part = [&](int shift) { return static_cast<float>(rgba >> shift & 255) / 255; };
  return Color{part(24), part(16), part(8), part(0)};
}

void read_pair(const Field& field, double least, std::array<float, 2>& pair) {
  std::size_t n = 0;
  for (const Field& item : field.items(2)) pair[n++] = item.number(least, largest_size).value_or(1);
}

}  // namespace

void StageReader::read_picture(Section& scene) {
  std::size_t n = 0;
  for (const Field& side : scene["size"].items(2))
    stage_.size[n++] = side.integer(1, largest_size).value_or(1);
  stage_.background = read_color(scene["background"]).value_or(stage_.background);
}

ListStyle StageReader::read_list_style(Section& list) {
  ListStyle style;
  style.blend = static_cast<Blend>(list["blend"].choice({"alpha", "add"}).value_or(0));
  if (list["blur"].choice({"none", "followers"}) == 1U) {
    style.blur = {{{0.4F, 0.2F}, {0.2F, 0.5F}, {-0.2F, 0.5F}, {-0.4F, 0.2F}}, 1};
  }
  return style;
}

std::uint32_t StageReader::read_look(Section& sprite) {
  Look look;
  look.frames = sprite["frames"].integer(0, INT32_MAX).value_or(0);
  const Field shape = sprite["shape"], image = sprite["image"];
  look.shape = static_cast<Shape>(shape.choice({"dot", "square"}).value_or(0));
  if (shape && image) image.fault("a sprite has a 'shape' or an 'image', not both");
  if (const std::optional<std::uint32_t> id = read_image(image)) {
    look.shape = Shape::image;
    look.image = *id;
    look.size = {static_cast<float>(stage_.images[*id].width) / std::max(look.frames, 1),
                 static_cast<float>(stage_.images[*id].height)};
  }
  read_pair(sprite["size"], 0, look.size);
  read_pair(sprite["origin"], -largest_size, look.origin);
  look.color = read_color(sprite["color"]).value_or(look.color);
  return intern(look);
}

std::uint32_t StageReader::read_row_look(Section& row, std::uint32_t look) {
  const std::optional<Color> color = read_color(row["color"]);
  if (!color) return look;
  Look changed = stage_.looks[look];
  changed.color = *color;
  return intern(changed);
}

std::optional<std::uint32_t> StageReader::read_image(const Field& field) {
  const std::optional<std::filesystem::path> path = field.path();
  if (!path) return std::nullopt;
  if (const auto known = image_ids_.find(*path); known != image_ids_.end()) return known->second;

  int width = 0, height = 0;
  if (stbi_info(path->c_str(), &width, &height, nullptr) != 0 &&
      std::max(width, height) > largest_image_side) {
    field.fault(fmt::format("this image is {} by {}, past the limit of {} a side", width, height,
                            largest_image_side));
    return std::nullopt;
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load(path->c_str(), &width, &height, nullptr, 4), stbi_image_free);
  if (!pixels) {
    field.fault(fmt::format("cannot read the image {}: {}", path->string(),
                            std::filesystem::exists(*path) ? stbi_failure_reason() : "no such file"));
    return std::nullopt;
  }
  files_.push_back(*path);
  stage_.images.push_back({static_cast<std::uint32_t>(width),
                           static_cast<std::uint32_t>(height),
                           {pixels.get(), pixels.get() + std::size_t{4} * width * height}});
  return image_ids_[*path] = stage_.images.size() - 1;
}

std::uint32_t StageReader::intern(const Look& look) {
  const auto [entry, is_new] = look_ids_.try_emplace(look, stage_.looks.size());
  if (is_new) stage_.looks.push_back(look);
  return entry->second;
}

}  // namespace sparkjit
