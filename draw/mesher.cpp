#include "sparkjit/mesher.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "mesh_stage.hpp"
#include "processor.hpp"
#include "scratch_array.hpp"
#include "sparkjit/world.hpp"
#include "thread_pool.hpp"

namespace sparkjit {

using namespace drawing;

/// Pieces are placed twice: to count their quads, so that threads know where to write, and to write them.
class Mesher::State {
 public:
  State(const Stage& from, const MesherOptions& options)
      : options_(options),
        meshing_(Meshing::on(resolve_for_drawing(options.isa))),
        threads_(options.threads),
        stage_(from, meshing_) {}

  const MeshStage& stage() const { return stage_; }
  std::uint32_t version() const { return version_; }

  void follow(const World& world) {
    if (!stage_.baked.is_behind(world)) return;
    stage_ = {world.stage(), meshing_};
    ++version_;
  }

  std::span<const Batch> build(const BlockSource& blocks, const View& view) {
    frame_.make(stage_.baked, blocks, view);
    frame_.cut_into_pieces();
    runs_.resize(std::max(runs_.size(), frame_.pieces.size()));
    for_each_piece([&](const MeshJob& job, std::uint32_t piece) { meshing_.count_quads(job, runs_[piece]); });
    lay_out_batches();
    Row* const rows = reinterpret_cast<Row*>(vertices_.at_least(quads_ * rows_per_quad() * 4));
    for_each_piece([&](const MeshJob& job, std::uint32_t piece) {
      if (!runs_[piece].empty()) meshing_.write_quads(job, rows + first_quads_[piece] * rows_per_quad());
    });
    point_batches_to(rows);
    return batches_;
  }

 private:
  static constexpr std::size_t cached_bytes = 8 << 20;

  std::size_t rows_per_quad() const {
    return 4 * (options_.float_colors ? sizeof(FloatVertex) : sizeof(Vertex)) / sizeof(Row);
  }
  Blend blend_of(const FramePlan::Piece& piece) const { return frame_.lists[piece.block->list].blend; }
  bool is_premultiplied(Blend blend) const { return options_.premultiplied || blend > Blend::add; }

  void for_each_piece(const auto& work) {
    const Image& atlas = stage_.straight_atlas;
    threads_.for_each(frame_.pieces.size(), frame_.is_large(), [&](unsigned /*thread*/, std::uint32_t index) {
      const FramePlan::Piece& piece = frame_.pieces[index];
      work({frame_,
            piece,
            stage_.shapes,
            {1 / static_cast<float>(atlas.width), 1 / static_cast<float>(atlas.height)},
            is_premultiplied(blend_of(piece)),
            options_.float_colors,
            quads_ * rows_per_quad() * sizeof(Row) > cached_bytes},
           index);
    });
  }

  void lay_out_batches() {
    batches_.clear();
    batch_quads_.clear();
    first_quads_.clear();
    quads_ = 0;
    for (std::size_t piece = 0; piece < frame_.pieces.size(); ++piece) {
      first_quads_.push_back(quads_);
      const Blend blend = blend_of(frame_.pieces[piece]);
      for (const auto [filter, quads] : runs_[piece]) {
        if (batches_.empty() || batches_.back().blend != blend || batches_.back().filter != filter) {
          batches_.push_back({blend, filter, is_premultiplied(blend)});
          batch_quads_.push_back(0);
        }
        batch_quads_.back() += quads;
        quads_ += quads;
      }
    }
    if (quads_ > max_quads)
      throw Error(fmt::format("this picture has {} quads, counting followers, which is past the limit of {}",
                              quads_, max_quads));
  }

  void point_batches_to(const Row* rows) {
    const std::size_t most = batch_quads_.empty() ? 0 : std::ranges::max(batch_quads_);
    for (std::size_t quad = indices_.size() / corners_of_quad.size(); quad < most; ++quad) {
      for (const int corner : corners_of_quad) indices_.push_back(4 * quad + corner);
    }
    for (std::size_t index = 0; index < batches_.size(); ++index) {
      Batch& batch = batches_[index];
      const std::size_t quads = batch_quads_[index];
      if (options_.float_colors) {
        batch.float_vertices = {reinterpret_cast<const FloatVertex*>(rows), 4 * quads};
      } else {
        batch.vertices = {reinterpret_cast<const Vertex*>(rows), 4 * quads};
      }
      batch.indices = std::span(indices_).first(quads * corners_of_quad.size());
      rows += quads * rows_per_quad();
    }
  }

  MesherOptions options_;
  const Meshing& meshing_;
  ThreadPool threads_;
  MeshStage stage_;
  std::uint32_t version_ = 1;

  FramePlan frame_;
  std::vector<std::vector<QuadRun>> runs_;  ///< By piece.
  std::vector<std::size_t> first_quads_;    ///< By piece.
  std::vector<Batch> batches_;
  std::vector<std::size_t> batch_quads_;
  std::size_t quads_ = 0;
  ScratchArray<float> vertices_;
  std::vector<std::int32_t> indices_;
};

Mesher::Mesher(const Stage& stage, const MesherOptions& options)
    : state_(std::make_unique<State>(stage, options)) {}
Mesher::Mesher(Mesher&&) noexcept = default;
Mesher& Mesher::operator=(Mesher&&) noexcept = default;
Mesher::~Mesher() = default;

std::span<const Batch> Mesher::build(const World& world, const View& view) {
  state_->follow(world);
  return build(blocks_of(world), view);
}

std::span<const Batch> Mesher::build(const BlockSource& blocks, const View& view) {
  return state_->build(blocks, view);
}

const Image& Mesher::atlas(bool premultiplied) const {
  return premultiplied ? state_->stage().baked.atlas.pixels : state_->stage().straight_atlas;
}

std::uint32_t Mesher::atlas_version() const { return state_->version(); }

}  // namespace sparkjit
