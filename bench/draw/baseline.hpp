#pragma once

#include "pipeline.hpp"
#include "swarm.hpp"
#include "target.hpp"

namespace sparkjit::bench {

/// Draws a stage's first look with one quad for each instance, in a single draw. Its target has 8 bits for
/// each part, in the order that lavapipe is fastest with.
class Baseline {
 public:
  Baseline(const Stage& stage, std::size_t count);

  /// Uploads the positions and any angles, draws them and waits.
  void draw(const Swarm& quads);
  Image picture() { return canvas_.read(frames_); }

 private:
  gpu::Instance instance_;
  gpu::Device device_;
  gpu::Canvas canvas_;
  gpu::RenderPass pass_;
  gpu::Texture texture_;
  gpu::Buffer texels_;
  gpu::Sampler sampler_;
  gpu::SetLayout set_layout_;
  gpu::DescriptorSet set_;
  gpu::PipelineLayout layout_;
  gpu::Pipeline pipeline_;
  gpu::UploadBuffer attributes_;
  gpu::Frames frames_;
};

}  // namespace sparkjit::bench
