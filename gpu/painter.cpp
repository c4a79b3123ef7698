#include "painter.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "frames.hpp"
#include "full.frag.h"
#include "full.vert.h"
#include "plain.frag.h"
#include "plain.vert.h"
#include "sparkjit/world.hpp"
#include "sum.comp.h"

namespace sparkjit::gpu {
namespace {

/// In pixels. One thread of the compute pass does a whole sprite, so quads are quicker for larger ones.
constexpr float longest_side_to_sum = 16;

constexpr VkShaderStageFlags placing_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_COMPUTE_BIT;

/// As `List` in shaders/columns.glsl.
struct DrawConstants {
  ListConstants list;
  std::uint32_t lanes;
};

constexpr auto all_quad_indices = [] {
  std::array<std::uint16_t, quads_per_instance * corners_of_quad.size()> indices{};
  for (std::size_t index = 0; index < indices.size(); ++index) {
    indices[index] = index / corners_of_quad.size() * 4 + corners_of_quad[index % corners_of_quad.size()];
  }
  return indices;
}();

constexpr VkSamplerCreateInfo texel_sampler{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                            .magFilter = VK_FILTER_LINEAR,
                                            .minFilter = VK_FILTER_LINEAR,
                                            .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                            .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                            .unnormalizedCoordinates = VK_TRUE};

void draw_quads(VkCommandBuffer commands, std::uint32_t count) {
  const std::uint32_t whole = count / quads_per_instance, rest = count % quads_per_instance;
  if (whole > 0) vkCmdDrawIndexed(commands, all_quad_indices.size(), whole, 0, 0, 0);
  if (rest > 0) vkCmdDrawIndexed(commands, rest * corners_of_quad.size(), 1, 0, 0, whole);
}

Blending blending_of(Blend blend) {
  return blend == Blend::multiply ? Blending::multiply
         : blend == Blend::screen ? Blending::screen
                                  : Blending::over;
}

}  // namespace

Painter::Scenery::Scenery(const Painter& painter, BakedStage stage)
    : baked(std::move(stage)),
      table(painter.gpu_, baked.table.size() * sizeof(Row), VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT,
            painter.cache_.is_staged()),
      rows(make_buffer_view(painter.gpu_.device, table, VK_FORMAT_R32G32B32A32_SFLOAT)),
      atlas_pixels(painter.gpu_, baked.atlas.pixels.rgba.size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                   Reach::host),
      atlas(painter.gpu_, {baked.atlas.pixels.width, baked.atlas.pixels.height}, VK_FORMAT_R8G8B8A8_UNORM,
            VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT),
      table_set(painter.gpu_.device, painter.table_layout_, {{.texels = rows}}),
      atlas_set(painter.gpu_.device, painter.atlas_layout_,
                {{.image = {painter.sampler_, atlas.view(), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}}}) {
  table.write(0, baked.table.data(), baked.table.size() * sizeof(Row));
  const Image pixels = std::move(baked.atlas.pixels);
  std::memcpy(atlas_pixels.data(), pixels.rgba.data(), pixels.rgba.size());
}

Painter::Painter(const Gpu& gpu, Subpass pass, const DeviceOptions& options)
    : gpu_(gpu),
      pass_(pass),
      cache_(gpu, options),
      table_layout_(gpu.device, placing_stages, {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER}),
      atlas_layout_(gpu.device, VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT,
                    {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}),
      sums_layout_(gpu.device, VK_SHADER_STAGE_COMPUTE_BIT, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}),
      layout_(make_pipeline_layout(
          gpu.device,
          std::array<VkDescriptorSetLayout, 4>{table_layout_, cache_.layout(), atlas_layout_, sums_layout_},
          sizeof(DrawConstants), placing_stages)),
      sampler_(gpu.device, vkCreateSampler, texel_sampler, "make a sampler"),
      quad_indices_(gpu, sizeof all_quad_indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, cache_.is_staged()) {
  quad_indices_.write(0, all_quad_indices.data(), sizeof all_quad_indices);
}

void Painter::set_stage(BakedStage stage) {
  scenery_ = std::make_unique<Scenery>(*this, std::move(stage));
  layers_.clear();
  cache_.clear();
}

void Painter::follow(const World& world) {
  if (!stage().is_behind(world)) return;
  auto next = std::make_unique<Scenery>(*this, BakedStage(world.stage(), gpu_.stage_limits()));
  retired_.emplace_back(std::exchange(scenery_, std::move(next)), frames_in_flight);
}

DescriptorSet Painter::describe_sums(VkBuffer sums) const {
  return {gpu_.device, sums_layout_, {{.buffer = {sums, 0, VK_WHOLE_SIZE}}}};
}

VkPipeline Painter::pipeline_for(const Variant& variant, std::optional<Blending> blending) {
  Pipeline& pipeline = pipelines_[{variant, blending}];
  if (pipeline != VK_NULL_HANDLE) return pipeline;
  const auto constants = std::bit_cast<std::array<std::uint32_t, sizeof(Variant) / 4>>(variant);
  if (!blending) return pipeline = make_compute_pipeline(gpu_.device, layout_, sum_comp, constants);
  PipelineRecipe recipe{pass_, layout_, full_vert, full_frag};
  if (variant.is_plain()) recipe = {pass_, layout_, plain_vert, plain_frag};
  recipe.constants = constants;
  recipe.blending = *blending;
  return pipeline = make_pipeline(gpu_.device, recipe);
}

DrawStatistics Painter::prepare(VkCommandBuffer commands, const BlockSource& blocks, const View& view,
                                std::uint64_t least_copies_to_sum) {
  for (auto& [scenery, frames] : retired_) --frames;
  std::erase_if(retired_, [](const auto& entry) { return entry.second == 0; });
  layers_.clear();
  frame_.make(stage(), blocks, view);
  cache_.begin_frame();
  const auto adds = [&](const BlockPlan& block) { return frame_.lists[block.list].blend == Blend::add; };
  for (auto first = frame_.blocks.begin(); first != frame_.blocks.end();) {
    const auto end = std::find_if(first, frame_.blocks.end(),
                                  [&](const BlockPlan& block) { return adds(block) != adds(*first); });
    layers_.push_back({adds(*first)});
    plan_layer({std::exchange(first, end), end}, view.zoom, least_copies_to_sum);
  }
  DrawStatistics statistics{.sprites = frame_.sprites, .bytes_sent = cache_.send(frame_)};
  for (const Layer& layer : layers_) {
    statistics.draws += layer.summed.size() + layer.quads.size();
    statistics.summed += layer.summed.size();
  }
  flush_uploads(commands);
  return statistics;
}

void Painter::plan_layer(std::span<const BlockPlan> blocks, float zoom, std::uint64_t least_copies_to_sum) {
  Layer& layer = layers_.back();
  std::vector<bool> is_small(blocks.size());
  std::uint64_t small_copies = 0;
  for (std::size_t n = 0; layer.adds && least_copies_to_sum != UINT64_MAX && n < blocks.size(); ++n) {
    const BlockPlan& block = blocks[n];
    is_small[n] = (block.variant.features & (feature_shutter | feature_tiles)) == 0 &&
                  block.is_within(longest_side_to_sum / std::abs(zoom));
    small_copies += is_small[n] ? block.lanes * block.variant.copies : 0;
  }
  for (std::size_t n = 0; n < blocks.size(); ++n)
    plan_block(blocks[n], is_small[n] && small_copies >= least_copies_to_sum, layer);
}

void Painter::plan_block(const BlockPlan& block, bool is_summed, Layer& layer) {
  const Blend blend = frame_.lists[block.list].blend;
  const std::uint32_t most = cache_.lanes_that_fit(block);
  for (std::uint32_t first = 0; first < block.lanes; first += most) {
    const std::uint32_t lanes = std::min(most, block.lanes - first);
    const std::size_t upload = cache_.add({&block, first, first + lanes});
    const auto add = [&](Variant variant, std::optional<Blending> blending) {
      (blending ? layer.quads : layer.summed)
          .push_back({block.list, lanes, variant.copies, pipeline_for(variant, blending), upload});
    };
    if (blend == Blend::screen && stage().post) {
      // A device's blending does not clamp floats, so a first draw clamps what the sprites will cover.
      Variant limit = block.variant;
      limit.features |= feature_limit;
      add(limit, Blending::minimum);
    }
    add(block.variant, is_summed ? std::nullopt : std::optional(blending_of(blend)));
  }
}

void Painter::flush_uploads(VkCommandBuffer commands) {
  if (!std::exchange(scenery_->atlas_filled, true)) scenery_->atlas.fill(commands, scenery_->atlas_pixels);
  bool copied = cache_.end_frame(commands);
  copied |= scenery_->table.flush(commands);
  copied |= quad_indices_.flush(commands);
  if (!copied) return;
  await_transfers(commands,
                  VK_PIPELINE_STAGE_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT |
                      VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                  VK_ACCESS_INDEX_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_SHADER_READ_BIT);
}

void Painter::sum(VkCommandBuffer commands, const Layer& layer, const DescriptorSet& sums) const {
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 3, 1, sums.address(), 0,
                          nullptr);
  record(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layer.summed);
}

void Painter::draw(VkCommandBuffer commands, const Layer& layer) const {
  vkCmdBindIndexBuffer(commands, quad_indices_, 0, VK_INDEX_TYPE_UINT16);
  record(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layer.quads);
}

void Painter::record(VkCommandBuffer commands, VkPipelineBindPoint kind,
                     std::span<const BlockDraw> draws) const {
  vkCmdBindDescriptorSets(commands, kind, layout_, 0, 1, scenery_->table_set.address(), 0, nullptr);
  vkCmdBindDescriptorSets(commands, kind, layout_, 2, 1, scenery_->atlas_set.address(), 0, nullptr);
  const BlockDraw* last = nullptr;
  for (const BlockDraw& block : draws) {
    if (last == nullptr || block.pipeline != last->pipeline)
      vkCmdBindPipeline(commands, kind, block.pipeline);
    if (last == nullptr || block.list != last->list || block.lanes != last->lanes) {
      const DrawConstants constants{frame_.lists[block.list].constants, block.lanes};
      vkCmdPushConstants(commands, layout_, placing_stages, 0, sizeof constants, &constants);
    }
    const BlockCache::Binding binding = cache_.binding(block.upload);
    vkCmdBindDescriptorSets(commands, kind, layout_, 1, 1, binding.set, 1, &binding.header_offset);
    if (kind == VK_PIPELINE_BIND_POINT_COMPUTE) {
      vkCmdDispatch(commands, (block.lanes * block.copies + copies_per_group - 1) / copies_per_group, 1, 1);
    } else {
      draw_quads(commands, block.lanes * block.copies);
    }
    last = &block;
  }
}

}  // namespace sparkjit::gpu
