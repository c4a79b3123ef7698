#pragma once

#include <span>

#include "pipeline.hpp"
#include "target.hpp"

namespace sparkjit::bench {

/// Draws dots with one quad for each instance, in a single draw.
class Baseline {
 public:
  Baseline(VkExtent2D size, VkFormat format, std::size_t count);

  /// Uploads the positions, draws them and waits.
  void draw(std::span<const float> xpos, std::span<const float> ypos);
  Image picture() { return canvas_.read(frames_); }

 private:
  gpu::Instance instance_;
  gpu::Device device_;
  gpu::Canvas canvas_;
  gpu::RenderPass pass_;
  gpu::PipelineLayout layout_;
  gpu::Pipeline pipeline_;
  gpu::UploadBuffer positions_;
  gpu::Frames frames_;
};

}  // namespace sparkjit::bench
