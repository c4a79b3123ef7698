#pragma once

#include "sparkjit/view.hpp"

namespace sparkjit::bench {

inline constexpr std::uint32_t width = 1280, height = 720;

/// Sprites that are scattered over the picture and go to and fro, 1 to 10 pixels in a step, each in its own
/// direction.
class Swarm {
 public:
  /// With `is_turned`, each points the way that it goes.
  Swarm(std::size_t count, bool is_turned);

  void step();
  BlockSource blocks() const;

  std::vector<float> xpos, ypos, past_x, past_y, angles;

 private:
  std::uint64_t version_ = 0;
};

}  // namespace sparkjit::bench
