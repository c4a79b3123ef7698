#pragma once

#include "sparkjit/renderer.hpp"

namespace sparkjit {

/// One way of being a `Renderer`.
class PictureSource {
 public:
  virtual ~PictureSource() = default;

  virtual void set_stage(const Stage& stage) = 0;
  virtual void draw(const World& world, const View& view) = 0;
  virtual void draw(const BlockSource& blocks, const View& view) = 0;
  virtual void finish() = 0;
  /// Empty before the first.
  virtual Image picture() = 0;

  DrawStatistics statistics;
};

namespace gpu {

bool names_the_rasteriser(std::string_view device);
/// Whether the options choose a Vulkan device that can sum light. Throws `Error` if they name one that is not
/// there.
bool draws_with_vulkan(const DeviceOptions& options);
std::unique_ptr<PictureSource> make_vulkan_source(const Stage& stage, const DeviceOptions& options);

}  // namespace gpu
}  // namespace sparkjit
