#include "triangles.hpp"

#include <algorithm>
#include <cmath>

namespace sparkjit::test {
namespace {

using Parts = std::array<double, 4>;

Parts sample(const Image& atlas, Filter filter, double u, double v) {
  double x = u * atlas.width - 0.5, y = v * atlas.height - 0.5;
  if (filter == Filter::nearest) x = std::floor(x + 0.501), y = std::floor(y + 0.501);
  Parts sum{};
  for (const double row : {std::floor(y), std::floor(y) + 1}) {
    for (const double column : {std::floor(x), std::floor(x) + 1}) {
      const double weight = (1 - std::abs(row - y)) * (1 - std::abs(column - x)) / 255;
      const auto at = static_cast<std::size_t>(4 * (std::clamp(row, 0.0, atlas.height - 1.0) * atlas.width +
                                                    std::clamp(column, 0.0, atlas.width - 1.0)));
      for (int part = 0; part < 4; ++part) sum[part] += weight * atlas.rgba[at + part];
    }
  }
  return sum;
}

FloatVertex vertex_of(const Batch& batch, int index) {
  if (batch.vertices.empty()) return batch.float_vertices[index];
  const auto [x, y, color, u, v] = batch.vertices[index];
  return {x, y, {color[0] / 255.0F, color[1] / 255.0F, color[2] / 255.0F, color[3] / 255.0F}, u, v};
}

void blend(const Batch& batch, const Parts& source, Parts& target) {
  for (int part = 0; part < 3; ++part) {
    const double over = source[part] * (batch.premultiplied ? 1 : source[3]), under = target[part];
    const std::array results{over + under * (1 - source[3]), over + under, under * (over + 1 - source[3]),
                             over + under * (1 - over)};
    target[part] = std::min(results[static_cast<int>(batch.blend)], 1.0);
  }
}

}  // namespace

Image draw_triangles(const Mesher& mesher, std::span<const Batch> batches, const View& view,
                     const Color& background) {
  const auto [width, height] = view.size;
  std::vector<Parts> light(std::size_t{width} * height,
                           {background.red, background.green, background.blue, 1});
  for (const Batch& batch : batches) {
    for (std::size_t first = 0; first < batch.indices.size(); first += 3) {
      const FloatVertex a = vertex_of(batch, batch.indices[first]),
                        b = vertex_of(batch, batch.indices[first + 1]),
                        c = vertex_of(batch, batch.indices[first + 2]);
      const auto area = [](const FloatVertex& from, const FloatVertex& to, double x, double y) {
        return (static_cast<double>(to.x) - from.x) * (y - from.y) -
               (static_cast<double>(to.y) - from.y) * (x - from.x);
      };
      const double whole = area(a, b, c.x, c.y);
      const auto [left, right] = std::minmax({a.x, b.x, c.x});
      const auto [top, bottom] = std::minmax({a.y, b.y, c.y});
      for (std::uint32_t row = std::max(top, 0.0F); row < std::min<double>(bottom, height); ++row) {
        for (std::uint32_t column = std::max(left, 0.0F); column < std::min<double>(right, width); ++column) {
          // A little off the centre, which settles ties.
          const double x = column + 0.5 + 3e-7, y = row + 0.5 + 1e-7;
          const double of_a = area(b, c, x, y) / whole, of_b = area(c, a, x, y) / whole,
                       of_c = area(a, b, x, y) / whole;
          if (!(of_a > 0 && of_b > 0 && of_c > 0)) continue;
          Parts source = sample(mesher.atlas(batch.premultiplied), batch.filter,
                                of_a * a.u + of_b * b.u + of_c * c.u, of_a * a.v + of_b * b.v + of_c * c.v);
          for (int part = 0; part < 4; ++part) source[part] *= a.color[part];
          blend(batch, source, light[row * width + column]);
        }
      }
    }
  }
  Image image{width, height};
  for (const Parts& parts : light) {
    for (const double part : parts) image.rgba.push_back(std::lround(part * 255));
  }
  return image;
}

}  // namespace sparkjit::test
