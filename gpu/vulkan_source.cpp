#include "light_pass.hpp"
#include "picture_source.hpp"
#include "sparkjit/world.hpp"
#include "stopwatch.hpp"

namespace sparkjit::gpu {
namespace {

VkFormat format_of_depth(std::uint32_t depth) {
  drawing::check_depth(depth);
  return depth == 8 ? VK_FORMAT_R8G8B8A8_UNORM : deep_format;
}

class VulkanPictures final : public PictureSource {
 public:
  explicit VulkanPictures(const DeviceOptions& options)
      : options_(options),
        format_(format_of_depth(options.depth)),
        instance_(options),
        device_(instance_, options.device),
        pass_(make_render_pass(device_, format_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL)),
        frames_(device_) {}

  void set_stage(const Stage& stage) override {
    BakedStage baked(stage, device_.gpu.stage_limits());
    finish();
    if (!light_) light_ = std::make_unique<LightPass>(device_.gpu, options_);
    light_->painter().set_stage(std::move(baked));
    stage_ = stage;
  }

  void draw(const World& world, const View& view) override {
    if (!light_ || light_->painter().stage().is_behind(world)) set_stage(world.stage());
    draw(blocks_of(world), view);
  }

  void draw(const BlockSource& blocks, const View& view) override {
    const Target& target = target_of_size(view.size);
    if (light_ == nullptr) set_stage(stage_);
    try {
      submit(*light_, target, blocks, view);
    } catch (...) {
      // It counts as uploaded what it has recorded, and that will never run.
      finish();
      light_.reset();
      throw;
    }
  }

  void finish() override { frames_.finish(); }
  Image picture() override { return canvas_ ? canvas_->read(frames_) : Image{}; }

 private:
  void submit(LightPass& light, const Target& target, const BlockSource& blocks, const View& view) {
    VkCommandBuffer commands = frames_.begin();
    const Stopwatch stopwatch;
    statistics = light.draw(frames_, commands, blocks, view);
    target.begin(commands, {});
    light.develop(commands, pass_, format_ == deep_format ? job_develop_16_bits : job_develop_8_bits);
    vkCmdEndRenderPass(commands);
    frames_.submit();
    statistics.submit_seconds = stopwatch.seconds();
  }
  const Target& target_of_size(std::array<std::uint32_t, 2> size) {
    if (!canvas_ || size != canvas_size_) {
      finish();
      canvas_.emplace(device_.gpu, VkExtent2D{size[0], size[1]}, format_);
      canvas_size_ = size;
    }
    return canvas_->target();
  }

  DeviceOptions options_;
  Stage stage_;
  VkFormat format_;
  Instance instance_;
  Device device_;
  RenderPass pass_;
  std::unique_ptr<LightPass> light_;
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
