#include "sparkjit/rasteriser.hpp"

#include <fmt/format.h>
#include <hwy/cache_control.h>
#include <utility>

#include <algorithm>

#include "binning.hpp"
#include "developing.hpp"
#include "filling.hpp"
#include "processor.hpp"
#include "scratch_array.hpp"
#include "sparkjit/world.hpp"
#include "stopwatch.hpp"
#include "thread_pool.hpp"

namespace sparkjit {
namespace {

using namespace drawing;

/// Each round loads and stores every tile's light, so it should draw much more than that. Its records
/// should also stay in the last cache.
constexpr std::size_t copies_per_tile = 768, least_copies_per_round = 1 << 17,
                      most_copies_per_round = 1 << 21;
/// Sprites that touch many tiles fill the bins before their count does.
constexpr std::size_t bytes_per_copy = 160;
/// A slice has room for every tile, so a large picture is binned by fewer threads.
constexpr std::size_t most_bytes_of_slices = std::size_t{512} << 20;
/// With no more than this, waking a thread takes longer than the work.
constexpr std::size_t few_tiles = 8;

void check_picture(std::array<std::uint32_t, 2> size, std::uint32_t depth) {
  check_size(size, Rasteriser::longest_side);
  check_depth(depth);
}

Pixels pixels_of(Image& picture, const View& view) {
  check_picture(view.size, picture.depth);
  picture.rgba.resize(std::size_t{view.size[0]} * view.size[1] * picture.depth / 2);
  picture.width = view.size[0];
  picture.height = view.size[1];
  return {picture.rgba.data(), 0, picture.depth};
}

}  // namespace

/// A picture is drawn in *rounds*, so that memory does not grow with its sprites. In each, threads first bin
/// *slices* of the next pieces, and then fill tiles from the slices in order.
class Rasteriser::State {
 public:
  State(const Stage& stage, const RasteriserOptions& options)
      : isa_(resolve_for_drawing(options.isa)),
        filling_(Filling::on(isa_)),
        developing_(Developing::on(isa_)),
        threads_(options.threads),
        stage_(stage),
        atlas_(std::exchange(stage_.atlas.pixels, {})) {}

  void set_stage(const Stage& stage) {
    BakedStage baked(stage);
    atlas_ = TexelPairs(std::exchange(baked.atlas.pixels, {}));
    stage_ = std::move(baked);
  }
  void follow(const World& world) {
    if (stage_.is_behind(world)) set_stage(world.stage());
  }

  DrawStatistics draw(const BlockSource& blocks, const View& view, const Pixels& pixels) {
    const Stopwatch stopwatch;
    begin(blocks, view);
    const bool blooms = post_.strength > 0;
    float* light = nullptr;
    for (bool is_first = true, is_last = false; !is_last; is_first = false) {
      const std::size_t ready = bin_slices();
      is_last = next_piece_ == frame_.pieces.size() && std::ranges::all_of(slices_, &Slice::is_done);
      // Light that is needed only once never leaves its thread's cache.
      const bool is_kept = blooms || !is_first || !is_last;
      light = light_.at_least(tiling_.floats_per_tile() * (is_kept ? tiling_.count() : threads_.size()));
      threads_.for_each(tiling_.count(), tiling_.count() > few_tiles || frame_.is_large(),
                        [&](unsigned thread, std::uint32_t index) {
                          const Tile tile = tiling_.tile(
                              index, light + tiling_.floats_per_tile() * (is_kept ? index : thread));
                          is_first ? filling_.clear(tile, stage_.background) : prefetch(tile);
                          for (const Slice& slice : std::span(slices_).first(ready))
                            fill(tile, index, slice.bins);
                          if (is_last && !blooms) developing_.write_tile(post_, tile, bloom_, pixels);
                        });
      retire_slices(ready);
    }
    if (blooms) write_with_bloom(light, pixels);
    return {frame_.sprites, frame_.blocks.size(), 0, stopwatch.seconds()};
  }

 private:
  struct Slice {
    Bins bins;
    std::span<FramePlan::Piece> pieces;  ///< What it has yet to bin.
    bool is_free = true;

    bool is_done() const { return pieces.empty(); }
  };

  void begin(const BlockSource& blocks, const View& view) {
    frame_.make(stage_, blocks, view);
    frame_.cut_into_pieces();
    tiling_ = {view.size, stage_.background};
    post_ = {stage_, view.size};
    may_pass_white_.assign(tiling_.count(), 0);
    next_piece_ = 0;
    const std::size_t least_bytes = 2 * tiling_.count() * Bins::chunk_rows * sizeof(Row);
    const std::size_t wanted = threads_.size() == 1 ? 1 : 2 * threads_.size();
    slices_.resize(std::clamp<std::size_t>(most_bytes_of_slices / least_bytes, 1, wanted));
    for (Slice& slice : slices_) {
      slice.pieces = {};
      slice.is_free = true;
    }
    const std::size_t most =
        std::clamp(tiling_.count() * copies_per_tile, least_copies_per_round, most_copies_per_round);
    const std::size_t rounds = frame_.copies / most + 1;
    copies_per_slice_ = frame_.copies / (rounds * slices_.size()) + 1;
    bytes_per_slice_ = std::max(most * bytes_per_copy / slices_.size(), least_bytes);
  }

  void give_pieces(Slice& slice) {
    const std::size_t first = next_piece_;
    for (std::size_t copies = 0; copies < copies_per_slice_ && next_piece_ < frame_.pieces.size();)
      copies += frame_.pieces[next_piece_++].copies();
    slice.pieces = std::span(frame_.pieces).subspan(first, next_piece_ - first);
    slice.is_free = false;
    slice.bins.reset(tiling_.count());
  }

  /// Returns how many may now be drawn: those after one that is not done must wait for the rest of it.
  std::size_t bin_slices() {
    for (Slice& slice : slices_) {
      if (slice.is_free) give_pieces(slice);
    }
    threads_.for_each(slices_.size(), frame_.is_large(), [&](unsigned /*thread*/, std::uint32_t index) {
      Slice& slice = slices_[index];
      for (; !slice.is_done(); slice.pieces = slice.pieces.subspan(1)) {
        FramePlan::Piece& piece = slice.pieces[0];
        piece.first = bin_piece(isa_, frame_, piece, tiling_, slice.bins, bytes_per_slice_);
        if (piece.first < piece.end) break;
      }
      slice.bins.close_runs();
    });
    return std::min<std::size_t>(std::ranges::find_if_not(slices_, &Slice::is_done) - slices_.begin() + 1,
                                 slices_.size());
  }

  void retire_slices(std::size_t drawn) {
    if (Slice& last = slices_[drawn - 1]; !last.is_done()) {
      last.bins.reset(tiling_.count());
      --drawn;
    }
    for (Slice& slice : std::span(slices_).first(drawn)) slice.is_free = true;
    std::ranges::rotate(slices_, slices_.begin() + drawn);
  }

  /// In order, which is quicker than the misses of sprites that fall at random.
  void prefetch(const Tile& tile) const {
    constexpr std::size_t floats_per_line = 16;
    for (std::size_t at = 0; at < tiling_.floats_per_tile(); at += floats_per_line)
      hwy::Prefetch(tile.light + at);
  }

  void fill(const Tile& tile, std::uint32_t index, const Bins& bins) {
    for (const Bins::Run* run = bins.first_run(index); run != nullptr; run = run->next) {
      // Only adding passes white, and it comes to the same whether sums are clamped after each list or the
      // last.
      const bool adds = run->brush.blend == Blend::add;
      if (!stage_.post && adds != (may_pass_white_[index] != 0)) {
        if (!adds) filling_.clamp_to_white(tile);
        may_pass_white_[index] = adds ? 1 : 0;
      }
      filling_.fill(tile, *run, atlas_);
    }
  }

  void write_with_bloom(float* light, const Pixels& pixels) {
    bloom_.resize(post_);
    half_blurred_.resize(post_);
    const bool is_large = tiling_.count() > few_tiles;
    const auto for_each_row = [&](const auto& work) {
      threads_.for_each(post_.rows, is_large, [&](unsigned /*thread*/, std::uint32_t row) { work(row); });
    };
    for_each_row([&](int row) { developing_.find_bright_part(post_, tiling_, light, row, bloom_); });
    for_each_row([&](int row) { developing_.blur_across(post_, bloom_, row, half_blurred_); });
    for_each_row([&](int row) { developing_.blur_down(post_, half_blurred_, row, bloom_); });
    threads_.for_each(tiling_.count(), is_large, [&](unsigned /*thread*/, std::uint32_t index) {
      developing_.write_tile(post_, tiling_.tile(index, light + tiling_.floats_per_tile() * index), bloom_,
                             pixels);
    });
  }

  Isa isa_;
  const Filling& filling_;
  const Developing& developing_;
  ThreadPool threads_;
  BakedStage stage_;
  TexelPairs atlas_;

  FramePlan frame_;
  Tiling tiling_;
  PostConstants post_;
  std::vector<Slice> slices_;
  std::size_t next_piece_ = 0, copies_per_slice_ = 0, bytes_per_slice_ = 0;
  ScratchArray<float> light_;
  std::vector<std::uint8_t> may_pass_white_;  ///< By tile.
  BloomGrid bloom_, half_blurred_;
};

Rasteriser::Rasteriser(const Stage& stage, const RasteriserOptions& options)
    : state_(std::make_unique<State>(stage, options)) {}
Rasteriser::Rasteriser(Rasteriser&&) noexcept = default;
Rasteriser& Rasteriser::operator=(Rasteriser&&) noexcept = default;
Rasteriser::~Rasteriser() = default;

void Rasteriser::set_stage(const Stage& stage) { state_->set_stage(stage); }

DrawStatistics Rasteriser::draw(const World& world, const View& view, Pixels pixels) {
  state_->follow(world);
  return draw(blocks_of(world), view, pixels);
}

DrawStatistics Rasteriser::draw(const BlockSource& blocks, const View& view, Pixels pixels) {
  check_picture(view.size, pixels.depth);
  const std::size_t row_bytes = std::size_t{view.size[0]} * pixels.depth / 2;
  if (pixels.stride == 0) pixels.stride = row_bytes;
  if (pixels.data == nullptr) throw Error("there is no memory for the picture: its pointer is null");
  if (pixels.stride < row_bytes)
    throw Error(fmt::format("a stride of {} bytes is less than a row of the picture, which is {}",
                            pixels.stride, row_bytes));
  return state_->draw(blocks, view, pixels);
}

DrawStatistics Rasteriser::draw(const World& world, const View& view, Image& picture) {
  return draw(world, view, pixels_of(picture, view));
}

DrawStatistics Rasteriser::draw(const BlockSource& blocks, const View& view, Image& picture) {
  return draw(blocks, view, pixels_of(picture, view));
}

}  // namespace sparkjit
