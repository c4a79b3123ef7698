#pragma once

#include "painter.hpp"
#include "target.hpp"
#include "whole_draws.hpp"

namespace sparkjit::gpu {

/// Sums a picture's light in floats, on targets of its own, and then develops it into someone else's.
class LightPass {
 public:
  LightPass(const Gpu& gpu, const DeviceOptions& options);

  Painter& painter() { return painter_; }

  /// Outside a render pass. It waits for `frames` if its targets must change size.
  DrawStatistics draw(const Frames& frames, VkCommandBuffer commands, const BlockSource& blocks,
                      const View& view);
  /// Inside `pass`, on a target of the view's size. `job` is `job_develop` or a later one.
  void develop(VkCommandBuffer commands, VkRenderPass pass, int job);

 private:
  struct FloatImage {
    FloatImage(const LightPass& owner, int width, int height);

    Texture texture;
    Target target;
    DescriptorSet as_source;
  };
  /// The compute pass's.
  struct Sums {
    Buffer buffer;
    DescriptorSet for_adding, for_reading;
  };
  struct Targets {
    Targets(const LightPass& owner, const PostConstants& post);

    FloatImage light, bloom, half_blurred;
    DescriptorSet light_and_bloom;
    std::optional<Sums> sums;
  };

  VkDeviceSize sums_bytes() const;
  void draw_lists(VkCommandBuffer commands);
  void sum_small_sprites(VkCommandBuffer commands, const Painter::Layer& layer);
  void spread_bloom(VkCommandBuffer commands);

  Gpu gpu_;
  ComputePass compute_;
  RenderPass clearing_pass_, keeping_pass_;
  Painter painter_;
  WholeDraws whole_;
  DescriptorSet no_inputs_;
  PostConstants post_;
  std::optional<Targets> targets_;
};

}  // namespace sparkjit::gpu
