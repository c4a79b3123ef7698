// Swept collisions through a grid, one drop at a time.

#include "rain.hpp"

#include <algorithm>

#include "kernels.hpp"
#include "random.hpp"

namespace sparkjit::bench::scalar {
namespace {

using rain::Box;

struct Drop {
  int x, y, xvel, yvel;

  /// Drops only fall.
  Box swept() const { return {std::min(x, x + xvel), y, 1 + std::abs(xvel), 2 + yvel}; }

  bool hits(const Box& box) const {
    const Box reach = swept();
    if (reach.x >= box.x + box.width || reach.x + reach.width <= box.x || reach.y >= box.y + box.height ||
        reach.y + reach.height <= box.y)
      return false;
    // The bounds overlap, so only a corner can still be missed: compare the times of both axes, without
    // dividing.
    const int speed = std::abs(xvel);
    const int x_enter = xvel < 0 ? x - box.x - box.width : box.x - x - 1, y_enter = box.y - y - 2;
    const int x_exit = x_enter + box.width + 1, y_exit = y_enter + box.height + 2;
    return speed == 0 || (x_enter * yvel < y_exit * speed && y_enter * speed < x_exit * yvel);
  }
};

/// Calls `test(column, row)` for the cells that a box touches, until one says yes.
template <int cell>
bool any_cell(const Box& box, auto test) {
  const int left = std::max(box.x / cell, 0),
            right = std::min((box.x + box.width - 1) / cell, rain::width / cell - 1);
  const int top = std::max(box.y / cell, 0),
            bottom = std::min((box.y + box.height - 1) / cell, rain::height / cell - 1);
  for (int row = top; row <= bottom; ++row) {
    for (int column = left; column <= right; ++column) {
      if (test(column, row)) return true;
    }
  }
  return false;
}

void fall(Particles* pool, auto hits_something) {
  const Particles p = *pool;
  for (int i = 0; i < p.count; ++i) {
    const Drop drop{p.xpos[i], p.ypos[i], p.xvel[i], p.yvel[i]};
    const bool hit = hits_something(drop);
    p.xpos[i] = hit ? static_cast<int>(random_between(pool->draws, 350, 1911)) : drop.x + drop.xvel;
    p.ypos[i] = hit ? -20 : drop.y + drop.yvel;
    ++p.age[i];
  }
}

}  // namespace

Kernel<Particles> rain_on_map() {
  std::vector<uint8> solid(rain::columns * rain::rows);
  for (std::size_t n = 0; n < solid.size(); ++n)
    solid[n] = rain::is_solid(n % rain::columns, n / rain::columns);
  return [solid](Particles* pool) {
    fall(pool, [&](const Drop& drop) {
      return any_cell<rain::tile>(drop.swept(), [&](int column, int row) {
        return solid[row * rain::columns + column] != 0 &&
               drop.hits({column * rain::tile, row * rain::tile, rain::tile, rain::tile});
      });
    });
  };
}

Kernel<Particles> rain_on_boxes() {
  constexpr int cell = 16, columns = rain::width / cell;
  std::vector<std::vector<Box>> cells(columns * rain::height / cell);
  for (const Box& box : rain::boxes()) {
    any_cell<cell>(box, [&](int column, int row) {
      cells[row * columns + column].push_back(box);
      return false;
    });
  }
  std::vector<Box> boxes;
  std::vector<int> starts{0};
  for (const std::vector<Box>& some : cells) {
    boxes.insert(boxes.end(), some.begin(), some.end());
    starts.push_back(boxes.size());
  }
  return [boxes, starts](Particles* pool) {
    fall(pool, [&](const Drop& drop) {
      return any_cell<cell>(drop.swept(), [&](int column, int row) {
        const int* const start = &starts[row * columns + column];
        return std::any_of(boxes.data() + start[0], boxes.data() + start[1],
                           [&](const Box& box) { return drop.hits(box); });
      });
    });
  };
}

}  // namespace sparkjit::bench::scalar
