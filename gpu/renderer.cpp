#include "sparkjit/renderer.hpp"

#include "picture_source.hpp"
#include "sparkjit/error.hpp"
#include "sparkjit/rasteriser.hpp"
#include "symbols.hpp"

namespace sparkjit {
namespace {

class RasterisedPictures final : public PictureSource {
 public:
  RasterisedPictures(const Stage& stage, const DeviceOptions& options)
      : rasteriser_(stage, {options.threads, options.isa}), picture_{.depth = options.depth} {}

  void set_stage(const Stage& stage) override { rasteriser_.set_stage(stage); }
  void draw(const World& world, const View& view) override {
    statistics = rasteriser_.draw(world, view, picture_);
  }
  void draw(const BlockSource& blocks, const View& view) override {
    statistics = rasteriser_.draw(blocks, view, picture_);
  }
  void finish() override {}
  Image picture() override { return picture_; }

 private:
  Rasteriser rasteriser_;
  Image picture_;
};

}  // namespace

bool gpu::names_the_rasteriser(std::string_view device) { return fold_case(device) == "cpu"; }

Renderer::Renderer(const Stage& stage, const DeviceOptions& options)
    : source_(gpu::draws_with_vulkan(options) ? gpu::make_vulkan_source(stage, options)
                                              : std::make_unique<RasterisedPictures>(stage, options)) {}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::set_stage(const Stage& stage) { source_->set_stage(stage); }
void Renderer::draw(const World& world, const View& view) { source_->draw(world, view); }
void Renderer::draw(const BlockSource& blocks, const View& view) { source_->draw(blocks, view); }
void Renderer::finish() { source_->finish(); }

Image Renderer::picture() {
  Image picture = source_->picture();
  if (picture.rgba.empty()) throw Error("there is no picture yet: call Renderer::draw first");
  return picture;
}

DrawStatistics Renderer::statistics() const { return source_->statistics; }

}  // namespace sparkjit
