#pragma once

#include "block_cache.hpp"

namespace sparkjit::gpu {

/// Records the drawing of sprites into someone else's command buffer and render pass. It owns no device,
/// queue or target. For each frame call `prepare`, and then `sum` and `draw` for each layer; the frame before
/// last must have finished.
class Painter {
 public:
  struct BlockDraw {
    std::uint32_t list, lanes, copies;
    VkPipeline pipeline;
    std::size_t upload;  ///< As `BlockCache::add` numbers them.
  };
  /// Lists that follow each other, of which all or none add light. Light may be added in any order.
  struct Layer {
    bool adds = false;
    std::vector<BlockDraw> summed, quads;
  };

  /// `pass` must outlive the painter. Any pass compatible with it can be drawn in.
  Painter(const Gpu& gpu, Subpass pass, const DeviceOptions& options);

  /// Also forgets the blocks that were sent. The device must be idle.
  void set_stage(BakedStage stage);
  /// Takes in the effects that the host has loaded into the world since the stage was set.
  void follow(const World& world);
  const BakedStage& stage() const { return scenery_->baked; }
  /// For `sum`: a buffer as shaders/sum.comp has it.
  DescriptorSet describe_sums(VkBuffer sums) const;

  /// Outside a render pass: sends what has changed. The blocks are not read again afterwards. A layer's small
  /// sprites are left to `sum` if they have that many copies.
  DrawStatistics prepare(VkCommandBuffer commands, const BlockSource& blocks, const View& view,
                         std::uint64_t least_copies_to_sum = UINT64_MAX);
  const std::vector<Layer>& layers() const { return layers_; }
  /// Outside a render pass.
  void sum(VkCommandBuffer commands, const Layer& layer, const DescriptorSet& sums) const;
  /// Inside the pass, with the viewport and scissor set.
  void draw(VkCommandBuffer commands, const Layer& layer) const;

 private:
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

  /// With no blending, it is a compute pipeline.
  VkPipeline pipeline_for(const Variant& variant, std::optional<Blending> blending);
  void plan_layer(std::span<const BlockPlan> blocks, float zoom, std::uint64_t least_copies_to_sum);
  void plan_block(const BlockPlan& block, bool is_summed, Layer& layer);
  void flush_uploads(VkCommandBuffer commands);
  void record(VkCommandBuffer commands, VkPipelineBindPoint kind, std::span<const BlockDraw> draws) const;

  Gpu gpu_;
  Subpass pass_;
  BlockCache cache_;
  SetLayout table_layout_, atlas_layout_, sums_layout_;
  PipelineLayout layout_;
  Sampler sampler_;
  UploadBuffer quad_indices_;
  std::map<std::pair<Variant, std::optional<Blending>>, Pipeline> pipelines_;
  std::unique_ptr<Scenery> scenery_;
  /// With the frames that may still read each.
  std::vector<std::pair<std::unique_ptr<Scenery>, int>> retired_;
  FramePlan frame_;
  std::vector<Layer> layers_;
};

}  // namespace sparkjit::gpu
