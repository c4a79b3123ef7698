#pragma once

#include <algorithm>

#include "effect.hpp"

// The definition of a hit.
namespace sparkjit {

/// A box that moves in a straight line for one step.
struct Sweep {
  Obstacle box;
  float move_x = 0, move_y = 0;
  Word key = 0;

  /// From a collision call.
  static Sweep of_lane(const CallRow* rows, std::uint32_t lane) {
    namespace field = collision_field;
    const auto at = [&](std::size_t row) { return float_of(rows[row][lane]); };
    return {{at(field::x), at(field::y), at(field::x) + at(field::width), at(field::y) + at(field::height)},
            at(field::move_x),
            at(field::move_y),
            rows[field::key][lane]};
  }

  Obstacle bounds() const {
    return {box.left + std::min(move_x, 0.0F), box.top + std::min(move_y, 0.0F),
            box.right + std::max(move_x, 0.0F), box.bottom + std::max(move_y, 0.0F)};
  }
};

struct Hit {
  double time = 0;  // Of first contact, as a part of the step; below 0 if they overlapped already.
  float normal_x = 0, normal_y = 0;

  auto operator<=>(const Hit&) const = default;
};

/// When a sweep overlaps a box along one axis.
struct Overlap {
  double enter, exit;

  static Overlap of(float low, float high, float move, float other_low, float other_high) {
    if (move == 0)
      return low < other_high && high > other_low ? Overlap{-INFINITY, INFINITY}
                                                  : Overlap{INFINITY, -INFINITY};
    const double meets = (double{other_low} - high) / move, parts = (double{other_high} - low) / move;
    return move > 0 ? Overlap{meets, parts} : Overlap{parts, meets};
  }
  static Overlap in_x(const Sweep& sweep, const Obstacle& box) {
    return of(sweep.box.left, sweep.box.right, sweep.move_x, box.left, box.right);
  }
  static Overlap in_y(const Sweep& sweep, const Obstacle& box) {
    return of(sweep.box.top, sweep.box.bottom, sweep.move_y, box.top, box.bottom);
  }
};

/// A corner counts as the top or the bottom, so what lands on a seam between tiles meets the floor.
inline Hit first_contact(const Sweep& sweep, double enter_x, double enter_y) {
  const auto against = [](float move) { return move > 0 ? -1.0F : move < 0 ? 1.0F : 0.0F; };
  return enter_x > enter_y ? Hit{enter_x, against(sweep.move_x), 0} : Hit{enter_y, 0, against(sweep.move_y)};
}

inline bool lie_apart(const Obstacle& a, const Obstacle& b) {
  return (a.left > b.right) | (a.right < b.left) | (a.top > b.bottom) | (a.bottom < b.top);
}

/// How far a box must move along an axis to leave an obstacle; not above 0 if it is clear of it.
inline float depth_in(const Obstacle& obstacle, const Obstacle& box) {
  return std::min({box.right - obstacle.left, obstacle.right - box.left, box.bottom - obstacle.top,
                   obstacle.bottom - box.top});
}

/// Puts the obstacle that a box is deepest in first, and settles ties by place.
inline std::array<float, 5> depth_order(float depth, const Obstacle& obstacle) {
  return {-depth, obstacle.left, obstacle.top, obstacle.right, obstacle.bottom};
}

/// At some moment of the step the boxes overlap by more than an edge.
inline std::optional<Hit> find_hit(const Sweep& sweep, const Obstacle& obstacle) {
  const Overlap x = Overlap::in_x(sweep, obstacle), y = Overlap::in_y(sweep, obstacle);
  // Written so that a NaN misses.
  if (!(x.enter < 1 && y.enter < 1 && x.exit > 0 && y.exit > 0 && x.enter < y.exit && y.enter < x.exit))
    return std::nullopt;
  return first_contact(sweep, x.enter, y.enter);
}

}  // namespace sparkjit
