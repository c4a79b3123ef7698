#pragma once

#include "block_plan.hpp"

namespace sparkjit::gpu {

/// Records the drawing of sprites into someone else's command buffer and render pass. It owns no device,
/// queue or target. For each frame call `prepare`, then `draw`; the frame before last must have finished.
class Painter {
 public:
  /// `pass` must outlive the painter. Any pass compatible with it can be drawn in.
  Painter(const Gpu& gpu, Subpass pass, const DeviceOptions& options);

  /// Also forgets the blocks that were sent. The device must be idle.
  void set_stage(BakedStage stage);
  /// Takes in the effects that the host has loaded into the world since the stage was set.
  void follow(const World& world);
  const Color& background() const { return scenery_->baked.background; }

  /// Outside a render pass: sends what has changed. The blocks are not read again afterwards.
  DrawStatistics prepare(VkCommandBuffer commands, const BlockSource& blocks, const View& view);
  /// Inside the pass, with the viewport and scissor set: draws what was last prepared.
  void draw(VkCommandBuffer commands) const;

 private:
  /// As `List` in shaders/place.glsl.
  struct ListConstants {
    std::array<float, 2> picture_size, camera_center, camera_axis;
    float zoom, lag, coverage, shutter_steps;
    std::int32_t followers_row;
  };
  struct BlockDraw {
    std::size_t list;
    VkPipeline pipeline;
    BlockCache::Binding binding;
    std::uint32_t quads;
  };
  /// A stage on the device.
  struct Scenery {
    Scenery(const Painter& painter, BakedStage stage);

    BakedStage baked;
    UploadBuffer table;
    BufferView rows;
    Buffer atlas_pixels;
    Texture atlas;
    DescriptorSet table_set, atlas_set;
    bool atlas_filled = false;
  };

  VkPipeline pipeline_for(const Variant& variant);
  void flush_uploads(VkCommandBuffer commands);

  Gpu gpu_;
  Subpass pass_;
  BlockCache cache_;
  SetLayout table_layout_, atlas_layout_;
  PipelineLayout layout_;
  Owned<VkSampler, vkDestroySampler> sampler_;
  UploadBuffer quad_indices_;
  std::map<Variant, Pipeline> pipelines_;
  std::unique_ptr<Scenery> scenery_;
  std::vector<std::pair<std::unique_ptr<Scenery>, int>>
      retired_;  // With the frames that may still read each.
  std::vector<ListConstants> lists_;
  std::vector<BlockDraw> draws_;
};

/// The blocks of a world, which must outlive the result.
BlockSource blocks_of(const World& world);

}  // namespace sparkjit::gpu
