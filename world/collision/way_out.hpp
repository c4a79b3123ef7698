#pragma once

#include "collision_grid.hpp"

namespace sparkjit {

/// The shortest move that takes a box clear of the obstacles that it overlaps, and into no others. Of
/// equal ones, the highest, then the one farthest left.
///
/// The search is bounded. A box that is deep in a map goes straight along one axis, and one in a heap of
/// sprites leaves only the one that it is deepest in.
std::array<float, 2> nearest_way_out(const CollisionGrid& grid, const Sweep& sweep, bool is_map);

}  // namespace sparkjit
