#pragma once

#include <memory>
#include <span>

#include "sparkjit/options.hpp"
#include "sparkjit/view.hpp"

namespace sparkjit {

template <class Part>
struct BasicVertex {
  float x, y;  ///< In pixels, from the picture's top left.
  std::array<Part, 4> color;
  float u, v;  ///< From 0 to 1 over the atlas.
};
/// As SDL 2's.
using Vertex = BasicVertex<std::uint8_t>;
/// As SDL 3's. It keeps faint light, and colours past 1.
using FloatVertex = BasicVertex<float>;

/// Quads that one call of the host's renderer can draw. Each pixel is the atlas's colour times the vertex's.
struct Batch {
  Blend blend = Blend::alpha;
  Filter filter = Filter::smooth;
  bool premultiplied = false;  ///< Of its colours, and which atlas they go with.
  /// Four for each quad: top left, top right, bottom left and bottom right of its sprite. One of these is
  /// empty.
  std::span<const Vertex> vertices;
  std::span<const FloatVertex> float_vertices;
  std::span<const std::int32_t> indices;  ///< Two triangles for each quad.
};

struct MesherOptions {
  /// Otherwise only `multiply` and `screen` are, which straight alpha cannot express.
  bool premultiplied = false;
  bool float_colors = false;
  unsigned threads = 0;  ///< 0 for all cores.
  Isa isa = Isa::native;
};

/// Makes a picture's final vertices, for a renderer of the host's. Use one from one thread at a time.
/// Failures throw `Error`.
class Mesher {
 public:
  static constexpr std::size_t max_quads = 1 << 25;

  explicit Mesher(const Stage& stage, const MesherOptions& options = {});
  Mesher(Mesher&& other) noexcept;
  Mesher& operator=(Mesher&& other) noexcept;
  ~Mesher();

  /// In the order to draw them, without the sprites that are outside the picture. They last until the next
  /// call.
  std::span<const Batch> build(const World& world, const View& view);
  std::span<const Batch> build(const BlockSource& blocks, const View& view);

  /// Every shape and image of the stage.
  const Image& atlas(bool premultiplied) const;
  /// Counts from 1. It rises when `build` finds that the host has loaded an effect, which changes the atlas.
  std::uint32_t atlas_version() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace sparkjit
