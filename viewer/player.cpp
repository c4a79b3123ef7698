#include "player.hpp"

#include <algorithm>
#include <cmath>

namespace sparkjit::gpu {
namespace {

constexpr double poll_seconds = 0.1;
/// A failed load is tried again this often, since the fault may be a file that is not being watched yet.
constexpr double retry_seconds = 1;
/// The most that steps may hold up one picture. A scene too heavy for that plays slowly.
constexpr double stepping_seconds = 0.1;
/// A replay younger than this is left to finish, so that dragging along the timeline shows pictures.
constexpr double patience_seconds = 0.25;

WorldOptions with_trails(WorldOptions options) {
  options.trails = Trails::all;
  return options;
}

/// A value that was edited in the file wins over its slider.
void forget_edited(const Scene& before, const Scene& after, Timeline& timeline) {
  const std::vector<Parameter> kept = after.parameters();
  for (const Parameter& old : before.parameters()) {
    const auto same = [&](const Parameter& other) {
      return other.name == old.name && other.value == old.value;
    };
    if (std::ranges::none_of(kept, same)) timeline.forget(old.name);
  }
}

}  // namespace

Player::Player(Scene scene, std::filesystem::path path, WorldOptions options, StageLimits limits)
    : path_(std::move(path)),
      options_(with_trails(options)),
      limits_(limits),
      world_(std::move(scene), options_),
      new_stage_(std::in_place, world_.scene().stage(), limits) {
  for (const auto& file : world_.scene().files()) files_.add(file);
}

void Player::update(double seconds) {
  watch_files(seconds);
  if (job_.valid() && job_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) finish_job();
  // A world that is too large for checkpoints is made again from its start.
  if (goal_ && !job_.valid() && !history_.approach(world_, *goal_)) request({});
  if (wanted_ && !job_.valid()) start_job();
  if (wanted_ && job_age_.seconds() > patience_seconds) cancelled_ = true;

  if (!goal_) {
    if (!paused) make_steps(clock_.advance(seconds, world_.scene().stage().rate));
  } else if (!job_.valid()) {
    make_steps(*goal_ - step());
    if (step() == *goal_) goal_.reset();
  }
}

void Player::make_steps(std::uint64_t count) {
  const Stopwatch stopwatch;
  for (std::uint64_t made = 1; made <= count && step() < last_step; ++made) {
    history_.note(world_);
    timeline_.step(world_);
    step_seconds_ = stopwatch.seconds() / static_cast<double>(made);
    if (stopwatch.seconds() > stepping_seconds) break;
  }
}

View Player::view(std::array<std::uint32_t, 2> size) const {
  View result = View::of(world_, size);
  result.lag = paused ? 0 : clock_.lag();
  return result;
}

void Player::seek(std::uint64_t new_goal) {
  paused = true;
  goal_ = std::min(new_goal, last_step);
  if (job_.valid() && *goal_ < step()) request({});
}

void Player::restart() {
  goal_.reset();
  request({.restart = true});
}

std::vector<Parameter> Player::parameters() const {
  std::vector<Parameter> result = world_.scene().parameters();
  for (auto& [name, value] : result) value = timeline_.value(step(), name).value_or(value);
  return result;
}

void Player::point(std::array<float, 2> place, bool down) {
  if (step() < length()) return;
  set_parameter("pointer-x", place[0]);
  set_parameter("pointer-y", place[1]);
  set_parameter("pointer-down", down ? 1 : 0);
}

void Player::request(Request more) {
  const Request before = wanted_.value_or(Request{});
  wanted_ = {before.reload || more.reload, before.restart || more.restart};
}

void Player::watch_files(double seconds) {
  since_poll_ += seconds;
  if (since_poll_ < poll_seconds) return;
  since_poll_ = 0;
  const bool retry = !load_error_.empty() && !is_busy() && job_age_.seconds() > retry_seconds;
  // A paused scene comes back at the same step, to show what the edit did to that moment.
  if (files_.poll() || retry) request({.reload = true, .restart = !paused});
}

void Player::start_job() {
  running_ = *std::exchange(wanted_, std::nullopt);
  const std::uint64_t steps = running_.restart ? 0 : goal();
  cancelled_ = false;
  job_age_ = {};
  job_ = std::async(std::launch::async, &Player::remake, this, world_.scene(), running_.reload,
                    running_.restart ? timeline_.restarted(step()) : timeline_, steps);
}

Player::Remade Player::remake(const Scene& old_scene, bool reload, Timeline timeline,
                              std::uint64_t steps) const {
  const Scene scene = reload ? Scene::load(path_) : old_scene;
  forget_edited(old_scene, scene, timeline);
  Remade remade{World(scene, options_), BakedStage(scene.stage(), limits_), std::move(timeline)};
  for (std::uint64_t made = 0; made < steps && !cancelled_; ++made) {
    remade.history.note(remade.world);
    remade.timeline.step(remade.world);
  }
  return remade;
}

void Player::finish_job() {
  try {
    Remade remade = job_.get();
    if (cancelled_) return request(running_);
    world_ = std::move(remade.world);
    new_stage_ = std::move(remade.stage);
    timeline_ = std::move(remade.timeline);
    history_ = std::move(remade.history);
    for (const auto& file : world_.scene().files()) files_.add(file);
    if (running_.reload) load_error_.clear();
  } catch (const Error& error) {
    load_error_ = error.what();
    for (const Diagnostic& fault : error.diagnostics()) files_.add(fault.file);
  }
}

}  // namespace sparkjit::gpu
