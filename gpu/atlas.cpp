#include "atlas.hpp"

#include <fmt/format.h>
// Our own copies, which a host's cannot replace.
#define STB_IMAGE_RESIZE_STATIC
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STBRP_STATIC
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb_image_resize.h>
#include <stb_rect_pack.h>

#include <algorithm>

#include "sparkjit/error.hpp"

namespace sparkjit::gpu {
namespace {

/// One sheet at one level of detail.
struct Piece {
  Sheet sheet;
  int cell_width, cell_height;
};

std::vector<Piece> list_pieces(const Stage& stage) {
  std::map<Sheet, bool> needs_levels;
  for (const Look& look : stage.looks) {
    if (look.shape == Shape::image) needs_levels[Sheet::of(look)] |= look.filter == Filter::smooth;
  }
  std::vector<Piece> pieces;
  for (const auto& [sheet, smooth] : needs_levels) {
    const Image& image = stage.images.at(sheet.image);
    Piece piece{sheet, static_cast<int>(image.width / sheet.grid[0]),
                static_cast<int>(image.height / sheet.grid[1])};
    if (std::min(piece.cell_width, piece.cell_height) == 0)
      throw Error("a sheet has more frames than pixels");
    pieces.push_back(piece);
    while (smooth && std::max(piece.cell_width, piece.cell_height) > 1) {
      piece = {sheet, (piece.cell_width + 1) / 2, (piece.cell_height + 1) / 2};
      pieces.push_back(piece);
    }
  }
  return pieces;
}

/// Places the pieces in the smallest square that holds them, of the sides tried.
std::vector<stbrp_rect> pack(const std::vector<Piece>& pieces, std::uint32_t max_side) {
  std::vector<stbrp_rect> places;
  if (pieces.empty()) return places;  // stb would sort a null array.
  places.reserve(pieces.size());
  for (const auto& [sheet, width, height] : pieces) {
    places.push_back(
        {.w = width * static_cast<int>(sheet.grid[0]), .h = height * static_cast<int>(sheet.grid[1])});
  }
  for (int side = 64; side <= static_cast<int>(max_side); side *= 2) {
    std::vector<stbrp_node> nodes(side);
    stbrp_context context;
    stbrp_init_target(&context, side, side, nodes.data(), side);
    if (stbrp_pack_rects(&context, places.data(), static_cast<int>(places.size())) != 0) return places;
  }
  throw Error(
      fmt::format("the scene's images do not fit in this device's largest texture, {0} by {0}", max_side));
}

std::uint8_t* pixel_at(Image& image, std::size_t x, std::size_t y) {
  return &image.rgba[(y * image.width + x) * 4];
}

void copy_premultiplied(const Image& source, const stbrp_rect& place, Image& atlas) {
  for (int y = 0; y < place.h; ++y) {
    const std::uint8_t* from = &source.rgba[std::size_t{4} * y * source.width];
    std::uint8_t* to = pixel_at(atlas, place.x, place.y + y);
    for (int x = 0; x < place.w; ++x, from += 4, to += 4) {
      for (int part = 0; part < 3; ++part) to[part] = (from[part] * from[3] + 127) / 255;
      to[3] = from[3];
    }
  }
}

/// Each frame shrinks on its own, so that no level mixes neighbours.
void shrink(const Sheet& sheet, const Row& from, const Row& to, Image& atlas) {
  const int stride = static_cast<int>(atlas.width) * 4;
  for (std::uint32_t row = 0; row < sheet.grid[1]; ++row) {
    for (std::uint32_t column = 0; column < sheet.grid[0]; ++column) {
      const auto corner = [&](const Row& level) {
        return pixel_at(atlas, level[0] + level[2] * column, level[1] + level[3] * row);
      };
      stbir_resize_uint8_generic(corner(from), from[2], from[3], stride, corner(to), to[2], to[3], stride, 4,
                                 STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP, STBIR_FILTER_BOX,
                                 STBIR_COLORSPACE_LINEAR, nullptr);
    }
  }
}

}  // namespace

Atlas::Atlas(const Stage& stage, std::uint32_t max_side) : pixels{1, 1} {
  const std::vector<Piece> pieces = list_pieces(stage);
  const std::vector<stbrp_rect> places = pack(pieces, max_side);
  for (const stbrp_rect& place : places) {
    pixels.width = std::max<std::uint32_t>(pixels.width, place.x + place.w);
    pixels.height = std::max<std::uint32_t>(pixels.height, place.y + place.h);
  }
  pixels.rgba.resize(std::size_t{4} * pixels.width * pixels.height);

  for (std::size_t index = 0; index < pieces.size(); ++index) {
    const auto& [sheet, width, height] = pieces[index];
    const stbrp_rect& place = places[index];
    const Row level{static_cast<float>(place.x), static_cast<float>(place.y), static_cast<float>(width),
                    static_cast<float>(height)};
    std::vector<Row>& chain = levels[sheet];
    if (chain.empty()) {
      copy_premultiplied(stage.images[sheet.image], place, pixels);
    } else {
      shrink(sheet, chain.back(), level, pixels);
    }
    chain.push_back(level);
  }
}

}  // namespace sparkjit::gpu
