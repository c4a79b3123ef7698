#include "light_pass.hpp"

namespace sparkjit::gpu {
namespace {

constexpr VkImageLayout readable = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

/// Fewer quads than this take less time than clearing the sums and adding them to the picture.
constexpr std::uint64_t fewest_worth_summing = 16384;

}  // namespace

LightPass::FloatImage::FloatImage(const LightPass& owner, int width, int height)
    : texture(
          owner.gpu_,
          allowed_extent(owner.gpu_, {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)}),
          light_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT),
      target(owner.gpu_.device, owner.clearing_pass_, texture.view(), texture.extent()),
      as_source(owner.whole_.describe({texture.view()})) {}

LightPass::Targets::Targets(const LightPass& owner, const PostConstants& post)
    : light(owner, post.width, post.height),
      bloom(owner, post.columns, post.rows),
      half_blurred(owner, post.columns, post.rows),
      light_and_bloom(owner.whole_.describe({light.texture.view(), bloom.texture.view()})) {}

LightPass::LightPass(const Gpu& gpu, const DeviceOptions& options)
    : gpu_(gpu),
      compute_(options.compute == ComputePass::automatic && gpu.is_software() ? ComputePass::never
                                                                              : options.compute),
      clearing_pass_(make_render_pass(gpu.device, light_format, readable)),
      keeping_pass_(make_render_pass(gpu.device, light_format, readable, VK_ATTACHMENT_LOAD_OP_LOAD)),
      painter_(gpu, {clearing_pass_}, options),
      whole_(gpu),
      no_inputs_(whole_.describe({})) {}

VkDeviceSize LightPass::sums_bytes() const {
  return VkDeviceSize{2} * 3 * sizeof(std::uint32_t) * post_.width * post_.height;
}

DrawStatistics LightPass::draw(const Frames& frames, VkCommandBuffer commands, const BlockSource& blocks,
                               const View& view) {
  const PostConstants before = std::exchange(post_, {painter_.stage(), view.size});
  const auto sizes = [](const PostConstants& post) {
    return std::array{post.width, post.height, post.columns, post.rows};
  };
  if (!targets_ || sizes(before) != sizes(post_)) {
    frames.finish();
    targets_.emplace(*this, post_);
  }
  const bool may_sum =
      compute_ != ComputePass::never && sums_bytes() <= gpu_.properties.limits.maxStorageBufferRange;
  const DrawStatistics statistics =
      painter_.prepare(commands, blocks, view,
                       !may_sum                          ? UINT64_MAX
                       : compute_ == ComputePass::always ? 0
                                                         : fewest_worth_summing);
  whole_.prepare(commands);
  draw_lists(commands);
  if (post_.strength > 0) spread_bloom(commands);
  return statistics;
}

void LightPass::draw_lists(VkCommandBuffer commands) {
  const Target& target = targets_->light.target;
  target.begin(commands, painter_.stage().background);
  for (const Painter::Layer& layer : painter_.layers()) {
    if (!layer.summed.empty()) {
      vkCmdEndRenderPass(commands);
      sum_small_sprites(commands, layer);
      target.begin(commands, {}, keeping_pass_);
      whole_.draw(commands, clearing_pass_, job_add_sums, targets_->sums->for_reading, post_);
    }
    painter_.draw(commands, layer);
    // Developing clamps the last.
    if (layer.adds && !painter_.stage().post && &layer != &painter_.layers().back())
      whole_.draw(commands, clearing_pass_, job_white, no_inputs_, post_);
  }
  vkCmdEndRenderPass(commands);
}

void LightPass::sum_small_sprites(VkCommandBuffer commands, const Painter::Layer& layer) {
  if (!targets_->sums) {
    Buffer buffer(gpu_, sums_bytes(), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                  Reach::device);
    VkBuffer handle = buffer;
    targets_->sums = {std::move(buffer), painter_.describe_sums(handle), whole_.describe({.sums = handle})};
  }
  constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                 fragment = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
  await(commands, {fragment | compute, VK_ACCESS_SHADER_WRITE_BIT},
        {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT});
  vkCmdFillBuffer(commands, targets_->sums->buffer, 0, VK_WHOLE_SIZE, 0);
  await_transfers(commands, compute | fragment, VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
  painter_.sum(commands, layer, targets_->sums->for_adding);
  await(commands, {compute, VK_ACCESS_SHADER_WRITE_BIT}, {fragment, VK_ACCESS_SHADER_READ_BIT});
}

void LightPass::spread_bloom(VkCommandBuffer commands) {
  const auto draw = [&](int job, const FloatImage& from, const FloatImage& to) {
    to.target.begin(commands, {});
    whole_.draw(commands, clearing_pass_, job, from.as_source, post_);
    vkCmdEndRenderPass(commands);
  };
  draw(job_bright_part, targets_->light, targets_->bloom);
  draw(job_blur_rows, targets_->bloom, targets_->half_blurred);
  draw(job_blur_columns, targets_->half_blurred, targets_->bloom);
}

void LightPass::develop(VkCommandBuffer commands, VkRenderPass pass, int job) {
  whole_.draw(commands, pass, job, post_.strength > 0 ? targets_->light_and_bloom : targets_->light.as_source,
              post_);
}

}  // namespace sparkjit::gpu
