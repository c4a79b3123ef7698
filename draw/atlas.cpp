#include "atlas.hpp"

#include <fmt/format.h>
// Our own copies, which a host's cannot replace.
#define STB_IMAGE_RESIZE_STATIC
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STBRP_STATIC
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb/stb_image_resize.h>
#include <stb/stb_rect_pack.h>

#include <algorithm>
#include <cstring>

#include "sparkjit/error.hpp"

namespace sparkjit::drawing {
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
std::vector<stbrp_rect> pack(const std::vector<Piece>& pieces, std::uint32_t max_side, int gutter) {
  std::vector<stbrp_rect> places;
  if (pieces.empty()) return places;  // stb would sort a null array.
  places.reserve(pieces.size());
  for (const auto& [sheet, width, height] : pieces) {
    places.push_back({.w = (width + 2 * gutter) * static_cast<int>(sheet.grid[0]),
                      .h = (height + 2 * gutter) * static_cast<int>(sheet.grid[1])});
  }
  for (int side = 64; side <= static_cast<int>(max_side); side *= 2) {
    std::vector<stbrp_node> nodes(side);
    stbrp_context context;
    stbrp_init_target(&context, side, side, nodes.data(), side);
    if (stbrp_pack_rects(&context, places.data(), static_cast<int>(places.size())) != 0) return places;
  }
  throw Error(fmt::format("the scene's images do not fit in the largest texture, {0} by {0}", max_side));
}

std::uint8_t* pixel_at(Image& image, std::size_t x, std::size_t y) {
  return &image.rgba[(y * image.width + x) * 4];
}

struct Frame {
  int x, y, width, height;
};

Frame frame_of(const Row& level, int gutter, int column, int row) {
  const auto width = static_cast<int>(level[2]), height = static_cast<int>(level[3]);
  return {static_cast<int>(level[0]) + column * (width + 2 * gutter),
          static_cast<int>(level[1]) + row * (height + 2 * gutter), width, height};
}

void copy_premultiplied(const Image& source, int column, int row, const Frame& frame, Image& atlas) {
  for (int y = 0; y < frame.height; ++y) {
    const std::uint8_t* from =
        &source.rgba[4 * (std::size_t{source.width} * (row * frame.height + y) + column * frame.width)];
    std::uint8_t* to = pixel_at(atlas, frame.x, frame.y + y);
    for (int x = 0; x < frame.width; ++x, from += 4, to += 4) {
      for (int part = 0; part < 3; ++part) to[part] = (from[part] * from[3] + 127) / 255;
      to[3] = from[3];
    }
  }
}

/// Each frame shrinks on its own, so that no level mixes neighbours.
void shrink(const Frame& from, const Frame& to, Image& atlas) {
  const int stride = static_cast<int>(atlas.width) * 4;
  stbir_resize_uint8_generic(pixel_at(atlas, from.x, from.y), from.width, from.height, stride,
                             pixel_at(atlas, to.x, to.y), to.width, to.height, stride, 4,
                             STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP, STBIR_FILTER_BOX,
                             STBIR_COLORSPACE_LINEAR, nullptr);
}

void fill_gutter(const Frame& frame, int gutter, Image& atlas) {
  for (int y = -gutter; y < frame.height + gutter; ++y) {
    for (int x = -gutter; x < frame.width + gutter; ++x) {
      if (x == 0 && y >= 0 && y < frame.height) x = frame.width;
      std::memcpy(pixel_at(atlas, frame.x + x, frame.y + y),
                  pixel_at(atlas, frame.x + std::clamp(x, 0, frame.width - 1),
                           frame.y + std::clamp(y, 0, frame.height - 1)),
                  4);
    }
  }
}

}  // namespace

Atlas::Atlas(const Stage& stage, std::uint32_t max_side, int gutter_texels)
    : gutter(gutter_texels), pixels{1, 1} {
  const std::vector<Piece> pieces = list_pieces(stage);
  const std::vector<stbrp_rect> places = pack(pieces, max_side, gutter);
  for (const stbrp_rect& place : places) {
    pixels.width = std::max<std::uint32_t>(pixels.width, place.x + place.w);
    pixels.height = std::max<std::uint32_t>(pixels.height, place.y + place.h);
  }
  pixels.rgba.resize(std::size_t{4} * pixels.width * pixels.height);

  for (std::size_t index = 0; index < pieces.size(); ++index) {
    const auto& [sheet, width, height] = pieces[index];
    const stbrp_rect& place = places[index];
    const Row level{static_cast<float>(place.x + gutter), static_cast<float>(place.y + gutter),
                    static_cast<float>(width), static_cast<float>(height)};
    std::vector<Row>& chain = levels[sheet];
    for (int row = 0; row < static_cast<int>(sheet.grid[1]); ++row) {
      for (int column = 0; column < static_cast<int>(sheet.grid[0]); ++column) {
        const Frame frame = frame_of(level, gutter, column, row);
        if (chain.empty()) {
          copy_premultiplied(stage.images[sheet.image], column, row, frame, pixels);
        } else {
          shrink(frame_of(chain.back(), gutter, column, row), frame, pixels);
        }
        if (gutter > 0) fill_gutter(frame, gutter, pixels);
      }
    }
    chain.push_back(level);
  }
}

}  // namespace sparkjit::drawing
