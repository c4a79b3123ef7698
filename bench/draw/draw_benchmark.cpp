// Draws 8-pixel dots scattered over a picture of 1280 by 720. Each time is a whole frame, from the
// upload until the device has finished.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ctime>
#include <numbers>
#include <random>

#include "baseline.hpp"
#include "stopwatch.hpp"

namespace sparkjit::bench {
namespace {

constexpr std::uint32_t width = 1280, height = 720;

/// Sprites that go to and fro, 1 to 10 pixels in a step, each in its own direction.
class Swarm {
 public:
  explicit Swarm(std::size_t count) {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> unit(0, 1);
    for (std::size_t index = 0; index < count; ++index) {
      const float direction = unit(random) * 2 * std::numbers::pi_v<float>, pace = 1 + 9 * unit(random);
      xpos.push_back(unit(random) * width);
      ypos.push_back(unit(random) * height);
      past_x_.push_back(xpos.back() - pace * std::cos(direction));
      past_y_.push_back(ypos.back() - pace * std::sin(direction));
    }
  }

  void step() {
    std::ranges::swap_ranges(xpos, past_x_);
    std::ranges::swap_ranges(ypos, past_y_);
    // They creep too, so that no picture repeats one that the renderer still holds.
    for (float& place : xpos) place += 0.01F;
    for (float& place : ypos) place += 0.01F;
    version_ += xpos.size();
  }

  BlockSource blocks() const {
    return [this](std::size_t, const std::function<void(const BlockView&)>& visitor) {
      for (std::size_t first = 0; first < xpos.size(); first += BlockView::max_lanes) {
        const auto column = [&](const std::vector<float>& values) {
          return ColumnView{&values[first], 0, 4, true};
        };
        const std::array past{column(past_x_), column(past_y_)};
        const std::uint32_t lanes = std::min<std::size_t>(xpos.size() - first, BlockView::max_lanes);
        visitor({.lanes = lanes,
                 .live_count = lanes,
                 .version = version_ + first,
                 .xpos = column(xpos),
                 .ypos = column(ypos),
                 .scale = {.base = std::bit_cast<std::uint32_t>(1.0F), .is_float = true},
                 .past = past});
      }
    };
  }

  std::vector<float> xpos, ypos;

 private:
  std::vector<float> past_x_, past_y_;
  std::uint64_t version_ = 0;
};

/// A swarm and a renderer that has drawn enough frames to compile its shaders and touch its memory.
struct Rig {
  Rig(std::size_t count, const Blur& blur)
      : stage{.size = {width, height},
              .lists = {{.blur = blur}},
              .looks = {{.color = {1, 0.5F, 0.25F, 0.5F}}}},
        swarm(count),
        renderer(stage) {
    for (int frame = 0; frame < 2; ++frame) {
      swarm.step();
      draw();
    }
  }

  void draw() {
    renderer.draw(swarm.blocks(), View::of(stage));
    renderer.finish();
  }

  Stage stage;
  Swarm swarm;
  Renderer renderer;
};

template <typename Draw>
void time_frames(benchmark::State& state, Swarm& swarm, bool moving, Draw draw) {
  for ([[maybe_unused]] auto frame : state) {
    if (moving) swarm.step();
    const gpu::Stopwatch stopwatch;
    draw();
    state.SetIterationTime(stopwatch.seconds());
  }
}

void sparkjit(benchmark::State& state, const Blur& blur, int times, bool moving) {
  const std::size_t count = state.range(0) * times;
  Rig rig(count, blur);
  time_frames(state, rig.swarm, moving, [&] { rig.draw(); });
  state.counters["bytes_per_sprite"] =
      static_cast<double>(rig.renderer.statistics().bytes_sent) / static_cast<double>(count);
}

double mean_difference(const Image& one, const Image& other) {
  double sum = 0;
  for (std::size_t index = 0; index < one.rgba.size(); ++index)
    sum += std::abs(one.rgba[index] - other.rgba[index]);
  return sum / static_cast<double>(one.rgba.size());
}

void baseline(benchmark::State& state, VkFormat format) {
  Rig rig(state.range(0), {});
  Baseline plain({width, height}, format, state.range(0));
  const auto draw = [&] { plain.draw(rig.swarm.xpos, rig.swarm.ypos); };
  draw();
  if (mean_difference(plain.picture(), rig.renderer.picture()) > 0.25) {
    state.SkipWithError("the baseline and the renderer draw different pictures");
  }
  time_frames(state, rig.swarm, true, draw);
}

/// Processor time of this thread alone: a software device takes the core away as soon as it has work.
template <typename Work>
double thread_seconds(Work work) {
  timespec start{}, end{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
  work();
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
  return static_cast<double>(end.tv_sec - start.tv_sec) +
         static_cast<double>(end.tv_nsec - start.tv_nsec) * 1e-9;
}

/// The host's work for a frame, against a `memcpy` of the positions. They take turns, each after a frame
/// and a step and each with two destinations, so that they find the caches in the same state.
void submit(benchmark::State& state) {
  Rig rig(state.range(0), {});
  const std::size_t count = rig.swarm.xpos.size();
  std::vector<float> copy(count * 2, 1), other_copy = copy;
  double submitting = 0, copying = 0;
  for ([[maybe_unused]] auto frame : state) {
    rig.swarm.step();
    const double seconds =
        thread_seconds([&] { rig.renderer.draw(rig.swarm.blocks(), View::of(rig.stage)); });
    rig.renderer.finish();
    state.SetIterationTime(seconds);
    submitting += seconds;

    rig.swarm.step();
    copying += thread_seconds([&] {
      std::memcpy(copy.data(), rig.swarm.xpos.data(), count * sizeof(float));
      std::memcpy(copy.data() + count, rig.swarm.ypos.data(), count * sizeof(float));
      benchmark::DoNotOptimize(copy.data());
    });
    copy.swap(other_copy);
    rig.draw();
  }
  state.counters["times_memcpy"] = submitting / copying;
}

void at_both_counts(benchmark::internal::Benchmark* run) {
  run->Arg(100'000)->Arg(1'000'000)->MeasureProcessCPUTime()->UseManualTime()->Unit(benchmark::kMillisecond);
}

Blur followers() { return {Blur::even_followers(4), 1}; }

// lavapipe is much faster with the renderer's order of channels than with the other usual one.
BENCHMARK_CAPTURE(baseline, same_target, gpu::picture_format)->Apply(at_both_counts);
BENCHMARK_CAPTURE(baseline, rgba_target, VK_FORMAT_R8G8B8A8_UNORM)->Apply(at_both_counts);
BENCHMARK_CAPTURE(sparkjit, moving, {}, 1, true)->Apply(at_both_counts);
BENCHMARK_CAPTURE(sparkjit, resting, {}, 1, false)->Apply(at_both_counts);
BENCHMARK_CAPTURE(sparkjit, followers, followers(), 1, true)->Apply(at_both_counts);
BENCHMARK_CAPTURE(sparkjit, five_times_the_sprites, {}, 5, true)->Apply(at_both_counts);
BENCHMARK_CAPTURE(sparkjit, shutter, (Blur{.history = 1, .shutter = 1}), 1, true)->Apply(at_both_counts);
BENCHMARK(submit)->Apply(at_both_counts)->Iterations(10);

}  // namespace
}  // namespace sparkjit::bench
