#include "light_pass.hpp"
#include "picture_source.hpp"
#include "sparkjit/error.hpp"
#include "stopwatch.hpp"

namespace sparkjit::gpu {
namespace {

VkFormat format_of_depth(std::uint32_t depth) {
  if (depth != 8 && depth != 16)
    throw Error("a picture's depth is 8 or 16 bits, not " + std::to_string(depth));
  return depth == 8 ? VK_FORMAT_R8G8B8A8_UNORM : deep_format;
}

class VulkanPictures final : public PictureSource {
 public:
  explicit VulkanPictures(const DeviceOptions& options)
      : format_(format_of_depth(options.depth)),
        instance_(options),
        device_(instance_, options.device),
        pass_(make_render_pass(device_, format_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL)),
        light_(device_.gpu, options),
        frames_(device_) {}

  void set_stage(const Stage& stage) override {
    finish();
    light_.painter().set_stage(BakedStage(stage, device_.gpu.stage_limits()));
  }

  void draw(const World& world, const View& view) override {
    light_.painter().follow(world);
    draw(blocks_of(world), view);
  }

  void draw(const BlockSource& blocks, const View& view) override {
    const Target& target = target_of_size(view.size);
    VkCommandBuffer commands = frames_.begin();
    const Stopwatch stopwatch;
    statistics = light_.sum(frames_, commands, blocks, view);
    target.begin(commands, {});
    light_.develop(commands, pass_, format_ == deep_format ? job_develop_16_bits : job_develop_8_bits);
    vkCmdEndRenderPass(commands);
    frames_.submit();
    statistics.submit_seconds = stopwatch.seconds();
  }

  void finish() override { frames_.finish(); }
  Image picture() override { return canvas_ ? canvas_->read(frames_) : Image{}; }

 private:
  const Target& target_of_size(std::array<std::uint32_t, 2> size) {
    if (!canvas_ || size != canvas_size_) {
      finish();
      canvas_.emplace(device_.gpu, VkExtent2D{size[0], size[1]}, format_);
      canvas_size_ = size;
    }
    return canvas_->target();
  }

  VkFormat format_;
  Instance instance_;
  Device device_;
  RenderPass pass_;
  LightPass light_;
  std::optional<Canvas> canvas_;
  std::array<std::uint32_t, 2> canvas_size_{};
  Frames frames_;
};

}  // namespace

std::unique_ptr<PictureSource> make_vulkan_source(const Stage& stage, const DeviceOptions& options) {
  auto source = std::make_unique<VulkanPictures>(options);
  source->set_stage(stage);
  return source;
}

}  // namespace sparkjit::gpu
