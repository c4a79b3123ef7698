#pragma once

#include <atomic>
#include <future>

#include "baked_stage.hpp"
#include "file_watch.hpp"
#include "history.hpp"
#include "sparkjit/view.hpp"
#include "stopwatch.hpp"
#include "timeline.hpp"

namespace sparkjit::gpu {

using namespace drawing;

/// Plays a scene file in real time: all of the viewer that needs no window. Seeking rewinds to a checkpoint.
/// Reloading and restarting make a new world on another thread, while the old one is still shown.
class Player {
 public:
  Player(Scene scene, std::filesystem::path path, WorldOptions options, StageLimits limits);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player() { cancelled_ = true; }

  /// Makes the steps that are due after `seconds`, and takes up a new world if one is ready.
  void update(double seconds);
  /// The stage of a world that has not been drawn yet, once.
  std::optional<BakedStage> take_new_stage() { return std::exchange(new_stage_, std::nullopt); }

  const World& world() const { return world_; }
  /// Through the scene's camera, at the present moment between steps.
  View view(std::array<std::uint32_t, 2> size) const;
  std::uint64_t step() const { return world_.statistics().steps; }
  std::uint64_t length() const { return timeline_.length(); }
  /// The step that a seek is heading for, or else the present one.
  std::uint64_t goal() const { return goal_.value_or(step()); }
  /// Whether a seek, restart or reload is under way.
  bool is_busy() const { return goal_ || wanted_ || job_.valid(); }
  double step_seconds() const { return step_seconds_; }
  /// Why the files on disk are not the ones playing. Empty when they are.
  const std::string& load_error() const { return load_error_; }

  /// Pauses at that step.
  void seek(std::uint64_t step);
  /// Starts again with the parameters' present values.
  void restart();

  /// The scene's `[params]`, with their present values.
  std::vector<Parameter> parameters() const;
  void set_parameter(const std::string& name, float value) {
    timeline_.set(step(), name, value);
    history_.forget_after(timeline_.length());
  }
  /// Sets the `pointer-...` parameters, unless the timeline is replaying those that it recorded.
  void point(std::array<float, 2> place, bool down);

  bool paused = false;
  std::uint64_t last_step = UINT64_MAX;

 private:
  /// What the next world is made from. Requests that meet are merged.
  struct Request {
    bool reload = false, restart = false;
  };
  struct Remade {
    World world;
    BakedStage stage;
    Timeline timeline;
    History history;
  };

  void request(Request more);
  void watch_files(double seconds);
  void start_job();
  void finish_job();
  Remade remake(const Scene& old_scene, bool reload, Timeline timeline, std::uint64_t steps) const;
  void make_steps(std::uint64_t count);

  std::filesystem::path path_;
  WorldOptions options_;
  StageLimits limits_;
  World world_;
  std::optional<BakedStage> new_stage_;
  Timeline timeline_;
  History history_;
  StepClock clock_;
  std::optional<std::uint64_t> goal_;
  double step_seconds_ = 0;

  FileWatch files_;
  double since_poll_ = 0;
  std::string load_error_;

  std::optional<Request> wanted_;
  Request running_;
  Stopwatch job_age_;
  std::atomic<bool> cancelled_ = false;
  std::future<Remade> job_;  ///< Last, because its end waits for a thread that uses the rest.
};

}  // namespace sparkjit::gpu
