#pragma once

#include "player.hpp"

namespace sparkjit::gpu {

/// The viewer's keys, pointer and panel. Everything but `press` and `view` needs an open ImGui frame.
class Controls {
 public:
  explicit Controls(Player& player) : player_(player) {}

  /// Acts on a key, given by its GLFW code.
  void press(int key);
  /// Pans, zooms, and tells the scene where the pointer is.
  void follow_pointer(std::array<std::uint32_t, 2> size);
  void show(const DrawStatistics& drawn);

  /// The player's view, with the user's pan, zoom and blur switch.
  View view(std::array<std::uint32_t, 2> size) const;
  /// Shows a line for a few seconds.
  void announce(std::string text);

  bool wants_screenshot = false, wants_to_close = false;

 private:
  void step_by(int steps);
  void show_transport();
  void show_parameters();
  void show_statistics(const DrawStatistics& drawn) const;
  void show_messages() const;

  Player& player_;
  std::array<float, 2> pan_{};  ///< In the world's units.
  float zoom_ = 1;
  bool blur_ = true, panel_ = true;
  std::string notice_;
  Stopwatch notice_age_;
};

}  // namespace sparkjit::gpu
