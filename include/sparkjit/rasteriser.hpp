#pragma once

#include <memory>

#include "sparkjit/options.hpp"
#include "sparkjit/view.hpp"

namespace sparkjit {

/// The host's memory for a picture: rows from the top, with red, green, blue and alpha for each pixel.
struct Pixels {
  void* data = nullptr;
  std::size_t stride = 0;   ///< Bytes from one row to the next; 0 if nothing lies between them.
  std::uint32_t depth = 8;  ///< Bits for each part: 8, or 16 in the machine's order.
  bool premultiplied = false;
};

struct RasteriserOptions {
  unsigned threads = 0;  ///< 0 for all cores. The picture is the same with any number.
  Isa isa = Isa::native;
};

/// Draws on the processor, with neither Vulkan nor LLVM. Use one from one thread at a time. Failures throw
/// `Error`.
class Rasteriser {
 public:
  static constexpr std::uint32_t longest_side = 16384;

  explicit Rasteriser(const Stage& stage, const RasteriserOptions& options = {});
  Rasteriser(Rasteriser&& other) noexcept;
  Rasteriser& operator=(Rasteriser&& other) noexcept;
  ~Rasteriser();

  /// Call this before drawing a world of another scene.
  void set_stage(const Stage& stage);

  /// Writes every pixel of `view.size`.
  DrawStatistics draw(const World& world, const View& view, Pixels pixels);
  DrawStatistics draw(const BlockSource& blocks, const View& view, Pixels pixels);
  /// Sizes `picture` first, and keeps its depth.
  DrawStatistics draw(const World& world, const View& view, Image& picture);
  DrawStatistics draw(const BlockSource& blocks, const View& view, Image& picture);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace sparkjit
