#pragma once

#include <map>

#include "sparkjit/world.hpp"

namespace sparkjit::gpu {

/// Turns the time between pictures into whole steps of a fixed length.
class StepClock {
 public:
  /// A longer gap counts as this much, so that a stall is not followed by a rush.
  static constexpr double longest_gap = 0.25;

  /// Returns the steps that are now due.
  std::uint64_t advance(double seconds, double rate);
  /// How far the present moment lies before the last step made, as `View::lag`.
  float lag() const { return static_cast<float>(ahead_); }

 private:
  double ahead_ = 0;
};

/// The parameters that were set at each step. A world is deterministic, so these are enough to replay it.
class Timeline {
 public:
  /// The furthest step reached.
  std::uint64_t length() const { return length_; }

  /// Sets a parameter from `step` on. What came after that step no longer holds, and is forgotten.
  void set(std::uint64_t step, const std::string& name, float value);
  std::optional<float> value(std::uint64_t step, const std::string& name) const;
  void forget(const std::string& name) { changes_.erase(name); }
  /// An empty timeline that starts with the values that this one has at `step`.
  Timeline restarted(std::uint64_t step) const;

  /// Makes the world's next step, with the parameters that belong to it.
  void step(World& world);

 private:
  std::map<std::string, std::map<std::uint64_t, float>> changes_;
  std::uint64_t length_ = 0;
};

}  // namespace sparkjit::gpu
