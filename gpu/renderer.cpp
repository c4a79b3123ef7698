#include "sparkjit/renderer.hpp"

#include "painter.hpp"
#include "sparkjit/error.hpp"
#include "stopwatch.hpp"
#include "target.hpp"

namespace sparkjit {

struct Renderer::State {
  explicit State(const DeviceOptions& options)
      : instance(options),
        device(instance, options.device),
        pass(gpu::make_render_pass(device, gpu::picture_format, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL)),
        painter(device.gpu, {pass}, options),
        frames(device) {}

  const gpu::Target& target_of_size(std::array<std::uint32_t, 2> size) {
    if (!canvas || size != canvas_size) {
      frames.finish();
      canvas.emplace(device.gpu, VkExtent2D{size[0], size[1]});
      canvas_size = size;
    }
    return canvas->target();
  }

  gpu::Instance instance;
  gpu::Device device;
  gpu::RenderPass pass;
  gpu::Painter painter;
  std::optional<gpu::Canvas> canvas;
  std::array<std::uint32_t, 2> canvas_size{};
  gpu::Frames frames;
  DrawStatistics statistics;
};

Renderer::Renderer(const Stage& stage, const DeviceOptions& options)
    : state_(std::make_unique<State>(options)) {
  set_stage(stage);
}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::set_stage(const Stage& stage) {
  finish();
  state_->painter.set_stage(gpu::BakedStage(stage, state_->device.gpu));
}

void Renderer::draw(const World& world, const View& view) {
  state_->painter.follow(world);
  draw(gpu::blocks_of(world), view);
}

void Renderer::draw(const BlockSource& blocks, const View& view) {
  const gpu::Target& target = state_->target_of_size(view.size);
  VkCommandBuffer commands = state_->frames.begin();
  const gpu::Stopwatch stopwatch;
  state_->statistics = state_->painter.prepare(commands, blocks, view);
  target.begin(commands, state_->painter.background());
  state_->painter.draw(commands);
  vkCmdEndRenderPass(commands);
  state_->frames.submit();
  state_->statistics.submit_seconds = stopwatch.seconds();
}

void Renderer::finish() { state_->frames.finish(); }

Image Renderer::picture() {
  if (!state_->canvas) throw Error("there is no picture yet: call Renderer::draw first");
  return state_->canvas->read(state_->frames);
}

DrawStatistics Renderer::statistics() const { return state_->statistics; }

}  // namespace sparkjit
