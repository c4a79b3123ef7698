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

namespace sparkjit::gpu {
namespace {

constexpr std::array<std::uint16_t, 6> quad_corners{0, 1, 2, 2, 1, 3};

constexpr auto all_quad_indices = [] {
  std::array<std::uint16_t, quads_per_instance * quad_corners.size()> indices{};
  for (std::size_t index = 0; index < indices.size(); ++index) {
    indices[index] = index / quad_corners.size() * 4 + quad_corners[index % quad_corners.size()];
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
  if (rest > 0) vkCmdDrawIndexed(commands, rest * quad_corners.size(), 1, 0, 0, whole);
}

/// One shape with no streak.
bool is_plain(const Variant& variant) {
  return std::has_single_bit(variant.paints) && variant.paints < 1U << paint_smooth_image &&
         (variant.features & feature_shutter) == 0;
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
      table_layout_(gpu.device, VK_SHADER_STAGE_VERTEX_BIT, {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER}),
      atlas_layout_(gpu.device, VK_SHADER_STAGE_FRAGMENT_BIT, {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}),
      layout_(make_pipeline_layout(
          gpu.device, std::array<VkDescriptorSetLayout, 3>{table_layout_, cache_.layout(), atlas_layout_},
          sizeof(ListConstants))),
      sampler_(gpu.device, vkCreateSampler, texel_sampler, "make a sampler"),
      quad_indices_(gpu, sizeof all_quad_indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, cache_.is_staged()) {
  quad_indices_.write(0, all_quad_indices.data(), sizeof all_quad_indices);
}

void Painter::set_stage(BakedStage stage) {
  scenery_ = std::make_unique<Scenery>(*this, std::move(stage));
  draws_.clear();
  cache_.clear();
}

void Painter::follow(const World& world) {
  const Stage& stage = world.stage();
  if (&stage == &world.scene().stage() || stage.looks.size() == scenery_->baked.looks.size()) return;
  auto next = std::make_unique<Scenery>(*this, BakedStage(stage, gpu_));
  retired_.emplace_back(std::exchange(scenery_, std::move(next)), frames_in_flight);
}

VkPipeline Painter::pipeline_for(const Variant& variant) {
  Pipeline& pipeline = pipelines_[variant];
  if (pipeline != VK_NULL_HANDLE) return pipeline;
  const auto constants = std::bit_cast<std::array<std::uint32_t, sizeof(Variant) / 4>>(variant);
  PipelineRecipe recipe{pass_, layout_, full_vert, full_frag};
  if (is_plain(variant)) recipe = {pass_, layout_, plain_vert, plain_frag};
  recipe.constants = constants;
  pipeline = make_pipeline(gpu_.device, recipe);
  return pipeline;
}

DrawStatistics Painter::prepare(VkCommandBuffer commands, const BlockSource& blocks, const View& view) {
  const BakedStage& stage = scenery_->baked;
  const std::uint64_t sent_before = cache_.bytes_sent();
  std::uint64_t sprites = 0;
  lists_.clear();
  draws_.clear();
  for (auto& [scenery, frames] : retired_) --frames;
  std::erase_if(retired_, [](const auto& entry) { return entry.second == 0; });
  for (const std::uint32_t list : stage.draw_order) {
    const ListStyle& style = stage.lists.at(list).style;
    lists_.push_back({.picture_size = {static_cast<float>(view.size[0]), static_cast<float>(view.size[1])},
                      .camera_center = view.center,
                      .camera_axis = {std::cos(view.rotation), -std::sin(view.rotation)},
                      .zoom = view.zoom,
                      .lag = view.lag,
                      .coverage = style.blend == Blend::alpha ? 1.0F : 0.0F,
                      .shutter_steps = style.blur.shutter,
                      .followers_row = stage.lists[list].followers_row});
    blocks(list, [&](const BlockView& block) {
      const bool all_hidden = block.frame.width == 0 && block.frame[0] < 0;
      if (block.live_count == 0 || all_hidden) return;
      const BlockPlan plan(block, stage, style.blur, view);
      const std::uint32_t most = cache_.lanes_that_fit(plan.parts);
      for (std::uint32_t first = 0; first < block.lanes; first += most) {
        BlockParts slice = plan.parts.slice(first, most);
        draws_.push_back({lists_.size() - 1, pipeline_for(plan.variant), cache_.send(slice),
                          slice.lanes * plan.variant.copies});
      }
      sprites += block.live_count;
    });
  }
  flush_uploads(commands);
  return {sprites, draws_.size(), cache_.bytes_sent() - sent_before};
}

void Painter::flush_uploads(VkCommandBuffer commands) {
  if (!std::exchange(scenery_->atlas_filled, true)) scenery_->atlas.fill(commands, scenery_->atlas_pixels);
  bool copied = cache_.end_frame(commands);
  copied |= scenery_->table.flush(commands);
  copied |= quad_indices_.flush(commands);
  if (!copied) return;
  await_transfers(commands, VK_PIPELINE_STAGE_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT,
                  VK_ACCESS_INDEX_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_SHADER_READ_BIT);
}

void Painter::draw(VkCommandBuffer commands) const {
  constexpr VkPipelineBindPoint graphics = VK_PIPELINE_BIND_POINT_GRAPHICS;
  vkCmdBindDescriptorSets(commands, graphics, layout_, 0, 1, scenery_->table_set.address(), 0, nullptr);
  vkCmdBindDescriptorSets(commands, graphics, layout_, 2, 1, scenery_->atlas_set.address(), 0, nullptr);
  vkCmdBindIndexBuffer(commands, quad_indices_, 0, VK_INDEX_TYPE_UINT16);
  const BlockDraw* last = nullptr;
  for (const BlockDraw& block : draws_) {
    if (last == nullptr || block.pipeline != last->pipeline)
      vkCmdBindPipeline(commands, graphics, block.pipeline);
    if (last == nullptr || block.list != last->list) {
      vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(ListConstants),
                         &lists_[block.list]);
    }
    vkCmdBindDescriptorSets(commands, graphics, layout_, 1, 1, block.binding.set, 1,
                            &block.binding.header_offset);
    draw_quads(commands, block.quads);
    last = &block;
  }
}

BlockSource blocks_of(const World& world) {
  return [&world](std::size_t list, const auto& visitor) { world.visit_drawn(list, visitor); };
}

}  // namespace sparkjit::gpu
