#pragma once

#include <cstdint>
#include <vector>

// What the rain falls on, for the engine's scenes and for the peers alike.
namespace sparkjit::bench::rain {

inline constexpr int width = 1920, height = 1088, tile = 16, columns = width / tile, rows = height / tile;

struct Box {
  int x, y, width, height;
};

inline std::uint32_t scatter(std::uint32_t n) {
  n = (n ^ n >> 15) * 0x2C1B3C6DU;
  return ((n ^ n >> 12) * 0x297A2D39U) >> 8;
}

/// A floor, and 999 ledges above it.
inline std::vector<Box> boxes() {
  std::vector<Box> all{{0, height - tile, width, tile}};
  for (std::uint32_t n = 4; all.size() < 1000; n += 4) {
    all.push_back({static_cast<int>(scatter(n) % (width - 24)),
                   static_cast<int>(200 + scatter(n + 1) % (height - 240)),
                   static_cast<int>(6 + scatter(n + 2) % 18), static_cast<int>(4 + scatter(n + 3) % 12)});
  }
  return all;
}

/// A floor, and one tile in twenty below the sky.
inline bool is_solid(int column, int row) {
  return row == rows - 1 || (row >= 12 && scatter(row * columns + column) % 20 == 0);
}

}  // namespace sparkjit::bench::rain
