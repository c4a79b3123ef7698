#include "window_picture.hpp"

#include "light_pass.hpp"
#include "sparkjit/rasteriser.hpp"

namespace sparkjit::gpu {
namespace {

class DrawnByDevice final : public WindowPicture {
 public:
  DrawnByDevice(const Gpu& gpu, VkRenderPass pass, const DeviceOptions& options)
      : pass_(pass), light_(gpu, options) {}

  void set_stage(const Stage& /*stage*/, BakedStage baked) override {
    light_.painter().set_stage(std::move(baked));
  }
  DrawStatistics prepare(const Frames& frames, VkCommandBuffer commands, const World& world,
                         const View& view) override {
    return light_.draw(frames, commands, blocks_of(world), view);
  }
  void show(VkCommandBuffer commands) override { light_.develop(commands, pass_, job_develop); }

 private:
  VkRenderPass pass_;
  LightPass light_;
};

class DrawnByProcessor final : public WindowPicture {
 public:
  DrawnByProcessor(const Gpu& gpu, VkRenderPass pass, const DeviceOptions& options)
      : gpu_(gpu), pass_(pass), rasteriser_({}, {options.threads, options.isa}), whole_(gpu) {}

  void set_stage(const Stage& stage, BakedStage /*baked*/) override { rasteriser_.set_stage(stage); }

  DrawStatistics prepare(const Frames& frames, VkCommandBuffer commands, const World& world,
                         const View& view) override {
    std::optional<Copy>& copy = copies_[slot_ = frames.slot()];
    if (!copy || copy->size != view.size) copy.emplace(gpu_, whole_, view.size);
    const DrawStatistics statistics =
        rasteriser_.draw(world, view, {.data = copy->pixels.data(), .premultiplied = true});
    whole_.prepare(commands);
    copy->texture.fill(commands, copy->pixels);
    return statistics;
  }

  void show(VkCommandBuffer commands) override {
    whole_.draw(commands, pass_, job_develop, copies_[slot_]->inputs, {});
  }

 private:
  /// One frame's pixels, on their way to the device.
  struct Copy {
    Copy(const Gpu& gpu, const WholeDraws& whole, std::array<std::uint32_t, 2> sides)
        : size(sides),
          pixels(gpu, VkDeviceSize{4} * size[0] * size[1], VK_BUFFER_USAGE_TRANSFER_SRC_BIT, Reach::host),
          texture(gpu, {size[0], size[1]}, VK_FORMAT_R8G8B8A8_UNORM,
                  VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT),
          inputs(whole.describe({texture.view()})) {}

    std::array<std::uint32_t, 2> size;
    Buffer pixels;
    Texture texture;
    DescriptorSet inputs;
  };

  Gpu gpu_;
  VkRenderPass pass_;
  Rasteriser rasteriser_;
  WholeDraws whole_;
  std::array<std::optional<Copy>, frames_in_flight> copies_;
  std::uint32_t slot_ = 0;
};

}  // namespace

std::unique_ptr<WindowPicture> WindowPicture::make(const Device& device, VkRenderPass pass,
                                                   const DeviceOptions& options) {
  if (suits(device.physical, options)) return std::make_unique<DrawnByDevice>(device.gpu, pass, options);
  return std::make_unique<DrawnByProcessor>(device.gpu, pass, options);
}

}  // namespace sparkjit::gpu
