#pragma once

#include <array>

#include "maths.hpp"

namespace sparkjit {

/// A turn and a scale, as the image of the x axis, and then a shift.
struct Frame {
  using Point = std::array<double, 2>;

  Point axis{1, 0}, shift{};

  /// The language's own sine is the same on every machine.
  static Frame turning(float angle, double scale = 1) {
    if (angle == 0) return {{scale, 0}};
    return {{scale * maths::cosine(angle), scale * maths::sine(angle)}};
  }

  bool operator==(const Frame&) const = default;

  /// Without a turn, an infinite x leaves y as it is.
  Point turn(double x, double y) const {
    return axis[1] == 0 ? Point{axis[0] * x, axis[0] * y}
                        : Point{axis[0] * x - axis[1] * y, axis[1] * x + axis[0] * y};
  }
  Point apply(double x, double y) const {
    const Point turned = turn(x, y);
    return {turned[0] + shift[0], turned[1] + shift[1]};
  }
  double scale() const { return std::sqrt(axis[0] * axis[0] + axis[1] * axis[1]); }
  Frame inverse() const {
    const double square = axis[0] * axis[0] + axis[1] * axis[1];
    const Frame back{{axis[0] / square, -axis[1] / square}};
    return {back.axis, back.turn(-shift[0], -shift[1])};
  }
  /// `inner`, and then this.
  Frame after(const Frame& inner) const {
    return {turn(inner.axis[0], inner.axis[1]), apply(inner.shift[0], inner.shift[1])};
  }
};

}  // namespace sparkjit
