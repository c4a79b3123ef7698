#include "way_out.hpp"

namespace sparkjit {
namespace {

constexpr int most_places_in_a_map = 64, most_places_among_sprites = 8;

enum Side { up, left, right, down };
constexpr std::array sides{up, left, right, down};

/// Where the box might go.
struct Candidate {
  double square = 0;
  float travel_y = 0, travel_x = 0;
  Obstacle box;

  friend bool operator<(const Candidate& a, const Candidate& b) {
    return std::tie(a.square, a.travel_y, a.travel_x) < std::tie(b.square, b.travel_y, b.travel_x);
  }

  /// Whether a move to that side leads farther from the start.
  bool leads_away(Side side) const {
    return side == up     ? travel_y <= 0
           : side == down ? travel_y >= 0
           : side == left ? travel_x <= 0
                          : travel_x >= 0;
  }

  /// Moved until it only touches that side of the obstacle.
  Candidate beside(const Obstacle& obstacle, Side side, const Obstacle& start) const {
    Candidate moved = *this;
    const float width = start.right - start.left, height = start.bottom - start.top;
    Obstacle& to = moved.box;
    switch (side) {
      case up: to = {box.left, obstacle.top - height, box.right, obstacle.top}; break;
      case down: to = {box.left, obstacle.bottom, box.right, obstacle.bottom + height}; break;
      case left: to = {obstacle.left - width, box.top, obstacle.left, box.bottom}; break;
      case right: to = {obstacle.right, box.top, obstacle.right + width, box.bottom}; break;
    }
    if (side == up || side == down)
      moved.travel_y = side == up ? to.bottom - start.bottom : to.top - start.top;
    if (side == left || side == right)
      moved.travel_x = side == left ? to.right - start.right : to.left - start.left;
    moved.square = double{moved.travel_x} * moved.travel_x + double{moved.travel_y} * moved.travel_y;
    return moved;
  }
};

/// The nearest clear place is past some side of each obstacle in the way, so places are tried nearest first.
std::optional<Candidate> search(const CollisionGrid& grid, const Sweep& sweep, int most_places) {
  std::array<Candidate, sides.size() * most_places_in_a_map + 1> open;
  open[0] = {.box = sweep.box};
  for (Candidate* end = open.data() + 1; most_places > 0 && end != open.data(); --most_places) {
    const Candidate nearest = *std::min_element(open.data(), end);
    const std::optional<Obstacle> obstacle = grid.find_deepest(nearest.box, sweep);
    if (!obstacle) return nearest;
    // Two routes may lead to one place.
    end = std::remove_if(open.data(), end, [&](const Candidate& other) { return !(nearest < other); });
    for (const Side side : sides) {
      if (nearest.leads_away(side)) *end++ = nearest.beside(*obstacle, side, sweep.box);
    }
  }
  return std::nullopt;
}

/// Goes on along whichever axis is the shortest so far, past one obstacle or past all.
Candidate go_straight(const CollisionGrid& grid, const Sweep& sweep, bool passes_all) {
  std::array<Candidate, sides.size()> ends;
  const Obstacle first = *grid.find_deepest(sweep.box, sweep);
  for (const Side side : sides) ends[side] = Candidate{.box = sweep.box}.beside(first, side, sweep.box);
  for (;;) {
    Candidate& nearest = *std::min_element(ends.begin(), ends.end());
    const std::optional<Obstacle> next = passes_all ? grid.find_deepest(nearest.box, sweep) : std::nullopt;
    if (!next) return nearest;
    nearest = nearest.beside(*next, sides[&nearest - ends.data()], sweep.box);
  }
}

}  // namespace

std::array<float, 2> nearest_way_out(const CollisionGrid& grid, const Sweep& sweep, bool is_map) {
  const std::optional<Candidate> found =
      search(grid, sweep, is_map ? most_places_in_a_map : most_places_among_sprites);
  const Candidate way = found ? *found : go_straight(grid, sweep, is_map);
  return {way.travel_x, way.travel_y};
}

}  // namespace sparkjit
