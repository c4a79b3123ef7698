#include "stage_reader.hpp"

#include <fmt/format.h>

#include <numbers>

#include "colors.hpp"
#include "image_file.hpp"

namespace sparkjit {
namespace {

constexpr double largest_size = 1 << 20;
constexpr double farthest_place = 0x1p31;

std::optional<Color> read_color(const Field& field) {
  const std::optional<std::string> text = field.text();
  if (!text) return std::nullopt;
  if (const std::optional<Color> color = parse_color(*text)) return color;
  return field.expected(R"(a colour: "#rgb" or "#rrggbb", with or without alpha, or a CSS name)" +
                        suggestion(*text, color_names()));
}

void read_pair(const Field& field, double least, std::array<float, 2>& pair) {
  std::size_t n = 0;
  for (const Field& item : field.both_axes()) pair[n++] = item.number(least, largest_size).value_or(1);
}

/// Degrees in the file, radians in the result.
float read_turn(const Field& field) { return field.number(-1e6, 1e6).value_or(0) * std::numbers::pi / 180; }

template <typename Value, typename Read>
std::vector<Stop<Value>> read_stops(const Field& field, Read read_value) {
  std::vector<Stop<Value>> stops;
  for (const Field& item : field.items()) {
    const std::vector<Field> pair = item.items(2);
    if (pair.empty()) continue;
    const std::optional<std::int32_t> tick = pair[0].whole_number();
    if (!tick)
      pair[0].fault(
          "a ramp's pairs are [tick, value], and a tick is a whole count of runs, not a part of a life or "
          "seconds");
    const std::optional<Value> value = read_value(pair[1]);
    if (!tick || !value) continue;
    if (!stops.empty() && *tick <= stops.back().tick) pair[0].fault("the ticks of a ramp must rise");
    stops.push_back({*tick, *value});
  }
  return stops;
}

Ramps read_ramps(Section& ramp) {
  return {read_stops<Color>(ramp["color"], read_color),
          read_stops<float>(ramp["opacity"], [](const Field& value) { return value.number(0, 1); }),
          read_stops<float>(ramp["size"], [](const Field& value) { return value.number(0, largest_size); })};
}

std::vector<Follower> read_followers(const Field& field) {
  if (!field.is_array()) return Blur::even_followers(field.integer(1, Blur::max_followers).value_or(4));
  const std::vector<Field> items = field.items();
  if (items.empty() || items.size() > Blur::max_followers) {
    field.expected(fmt::format("1 to {} pairs of an offset and an opacity", Blur::max_followers));
  }
  std::vector<Follower> followers;
  for (const Field& item : items) {
    const std::vector<Field> pair = item.items(2);
    if (pair.empty()) continue;
    followers.push_back({static_cast<float>(pair[0].number(-1000, 1000).value_or(0)),
                         static_cast<float>(pair[1].number(0, 1).value_or(0))});
  }
  return followers;
}

Blur read_blur(const Field& field) {
  if (!field.is_table()) {
    const std::array<Blur, 3> named{{{}, {Blur::even_followers(4), 1}, {.history = 1, .shutter = 1}}};
    return named[field.choice({"none", "followers", "shutter"}).value_or(0)];
  }
  Blur blur;
  field.section([&](Section& section) {
    const Field followers = section["followers"], shutter = section["shutter"];
    if (followers && shutter) shutter.fault("a blur has 'followers' or a 'shutter', not both");
    if (!shutter) blur.followers = read_followers(followers);
    blur.shutter = shutter.number(0.01, 100).value_or(0);
    blur.history = section["history"].integer(1, Blur::max_history).value_or(1);
  });
  return blur;
}

/// Makes one frame of the sheet the look's size.
void fit_frame(const Field& field, const Image& sheet, Look& look) {
  const auto [columns, rows] = look.grid();
  if (sheet.width % columns != 0 || sheet.height % rows != 0) {
    field.fault(fmt::format("this image of {} by {} pixels does not divide into {} by {} frames", sheet.width,
                            sheet.height, columns, rows));
  }
  look.size = {static_cast<float>(sheet.width) / columns, static_cast<float>(sheet.height) / rows};
}

}  // namespace

void StageReader::read_picture(Section& scene) {
  std::size_t n = 0;
  for (const Field& side : scene["size"].both_axes())
    stage_.size[n++] = side.integer(1, largest_size).value_or(1);
  stage_.background = read_color(scene["background"]).value_or(stage_.background);
}

void StageReader::read_post(Section& section) {
  constexpr double greatest_factor = 1e6, widest_bloom = 4096;
  Post& post = stage_.post.emplace();
  post.exposure = section["exposure"].number(0, greatest_factor).value_or(post.exposure);
  post.tonemap = static_cast<Tonemap>(section["tonemap"].choice({"none", "reinhard", "aces"}).value_or(0));
  section["bloom"].section([&](Section& keys) {
    Bloom& bloom = post.bloom.emplace();
    bloom.radius = keys["radius"].number(0, widest_bloom).value_or(bloom.radius);
    bloom.strength = keys["strength"].number(0, greatest_factor).value_or(bloom.strength);
    bloom.threshold = keys["threshold"].number(0, greatest_factor).value_or(bloom.threshold);
  });
}

void StageReader::read_camera(Section& section, Symbols& symbols) {
  Camera& camera = stage_.camera;
  std::size_t n = 0;
  if (section["center"]) camera.center.emplace();
  for (const Field& item : section["center"].items(2)) {
    (*camera.center)[n++] = item.number(-farthest_place, farthest_place).value_or(0);
  }
  camera.zoom = section["zoom"].number(1e-6, 1e6).value_or(1);
  camera.rotation = read_turn(section["rotation"]);
  const Field follow = section["follow"];
  if (const std::optional<std::string> written = follow.text()) {
    const NameId name = symbols.intern(*written);
    if (std::optional<std::string> fault = symbols.fault_as_sprite(name)) follow.fault(std::move(*fault));
    camera.follow = symbols.spelling(name);
  }
}

ListStyle StageReader::read_list_style(Section& list) {
  ListStyle style;
  style.blend = static_cast<Blend>(list["blend"].choice({"alpha", "add", "multiply", "screen"}).value_or(0));
  style.blur = read_blur(list["blur"]);
  return style;
}

std::uint32_t StageReader::read_look(Section& sprite) {
  Look look;
  look.frames = sprite["frames"].integer(0, INT32_MAX).value_or(0);
  const Field shape = sprite["shape"], image = sprite["image"], columns = sprite["columns"];
  look.shape = static_cast<Shape>(shape.choice({"dot", "square", "glow"}).value_or(0));
  if (shape && image) image.fault("a sprite has a 'shape' or an 'image', not both");
  if (columns && (!image || look.frames == 0)) {
    columns.fault("'columns' needs an 'image' and its 'frames'");
  } else {
    look.columns = columns.integer(1, INT32_MAX).value_or(0);
  }
  if (const std::optional<std::uint32_t> id = read_image(image)) {
    look.shape = Shape::image;
    look.image = *id;
    fit_frame(image, stage_.images[*id], look);
  }
  read_pair(sprite["size"], 0, look.size);
  read_pair(sprite["origin"], -largest_size, look.origin);
  look.color = read_color(sprite["color"]).value_or(look.color);
  look.filter = static_cast<Filter>(sprite["filter"].choice({"smooth", "nearest"}).value_or(0));
  look.rotation = read_turn(sprite["rotation"]);
  look.rotation_per_tick = read_turn(sprite["rotation_per_tick"]);
  look.faces_motion = sprite["face_motion"].flag().value_or(false);
  sprite["ramp"].section([&](Section& ramp) { look.ramps = read_ramps(ramp); });
  return add(look);
}

std::uint32_t StageReader::read_row_look(Section& row, std::uint32_t look) {
  const std::optional<Color> color = read_color(row["color"]);
  if (!color) return look;
  const auto [known, is_new] = row_looks_.try_emplace({look, *color}, stage_.looks.size());
  if (is_new) stage_.looks[add(Look(stage_.looks[look]))].color = *color;
  return known->second;
}

std::optional<std::uint32_t> StageReader::read_image(const Field& field) {
  const std::optional<std::filesystem::path> path = field.path();
  if (!path) return std::nullopt;
  if (const auto known = image_ids_.find(*path); known != image_ids_.end()) return known->second;

  try {
    stage_.images.push_back(read_image_file(*path));
  } catch (const Error& error) {
    field.fault(error.what());
    return std::nullopt;
  }
  files_.add(*path);
  return image_ids_[*path] = stage_.images.size() - 1;
}

std::uint32_t StageReader::add(const Look& look) {
  stage_.looks.push_back(look);
  return stage_.looks.size() - 1;
}

}  // namespace sparkjit
