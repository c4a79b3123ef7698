#include "collision_grid.hpp"

#include <algorithm>
#include <numeric>

namespace sparkjit {
namespace {

constexpr std::uint64_t most_cells_for_a_box = 1024;
constexpr std::ptrdiff_t most_boxes_to_test_in_turn = 48;

}  // namespace

CollisionGrid::CollisionGrid(std::vector<Obstacle> boxes, std::vector<Word> keys, bool broad_phase)
    : boxes_(std::move(boxes)), keys_(std::move(keys)), in_cells_(boxes_.size()), broad_phase_(broad_phase) {
  if (broad_phase && !boxes_.empty()) choose_cells();
  fill_cells();
}

/// Cells somewhat smaller than a typical box, over the place where most boxes are.
void CollisionGrid::choose_cells() {
  std::vector<float> values(boxes_.size());
  const auto quantile = [&](auto value_of, std::size_t rank) {
    std::ranges::transform(boxes_, values.begin(),
                           [&](const Obstacle& box) { return std::clamp(value_of(box), -1e30F, 1e30F); });
    std::ranges::nth_element(values, values.begin() + rank);
    return values[rank];
  };
  const std::size_t count = boxes_.size(), strays = count / 64;
  const double most_cells = std::min(64.0 * count + 256, 4.0 * count + 65536);
  const auto fit = [&](float Obstacle::* low, float Obstacle::* high) {
    const float start = quantile([&](const Obstacle& box) { return box.*low; }, strays);
    const float end = quantile([&](const Obstacle& box) { return box.*high; }, count - 1 - strays);
    const float size = quantile([&](const Obstacle& box) { return box.*high - box.*low; }, count / 2);
    return std::array<double, 3>{start, end - start,
                                 std::clamp<double>(2.0 * (end - start) / size, 1, most_cells)};
  };
  const std::array x = fit(&Obstacle::left, &Obstacle::right), y = fit(&Obstacle::top, &Obstacle::bottom);
  const double shrink = std::min(1.0, std::sqrt(most_cells / (x[2] * y[2])));
  for (const auto& [axis, fitted] : {std::pair(&x_, x), std::pair(&y_, y)}) {
    const double cells = std::ceil(fitted[2] * shrink), size = fitted[1] / cells;
    // With a cell to spare on each side, what is outside the boxes' bounds finds nothing.
    if (size > 1e-20)
      *axis = {static_cast<float>(fitted[0] - size), static_cast<float>(1 / size),
               static_cast<std::int32_t>(cells) + 3};
  }
}

void CollisionGrid::fill_cells() {
  const std::size_t columns = x_.cells, rows = y_.cells;
  const auto for_each_cell = [&](const Cells& cells, auto visit) {
    for (std::int32_t y = cells.top; y <= cells.bottom; ++y) {
      for (std::int32_t x = cells.left; x <= cells.right; ++x) visit(y * columns + x);
    }
  };
  cell_starts_.assign(columns * rows + 1, 0);
  std::vector<std::uint32_t> small_boxes;
  for (std::uint32_t box = 0; box < boxes_.size(); ++box) {
    const Cells cells = cells_of(boxes_[box]);
    (cells.count() > most_cells_for_a_box ? large_boxes_ : small_boxes).push_back(box);
    if (cells.count() <= most_cells_for_a_box)
      for_each_cell(cells, [&](std::size_t cell) { ++cell_starts_[cell]; });
  }
  count_occupied_cells();
  std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
  cell_boxes_.resize(cell_starts_.back());
  for (const std::uint32_t box : small_boxes) {
    for_each_cell(cells_of(boxes_[box]), [&](std::size_t cell) { cell_boxes_[--cell_starts_[cell]] = box; });
  }
}

void CollisionGrid::count_occupied_cells() {
  const std::size_t stride = x_.cells + 1;
  const auto sum_up = [&](std::vector<std::uint32_t>& values) {
    for (auto row = values.begin(); row != values.end(); row += stride) {
      std::partial_sum(row, row + stride, row);
      if (row != values.begin()) std::transform(row, row + stride, row - stride, row, std::plus());
    }
  };
  // Marking only a box's corners, and summing, counts the boxes over each cell whatever their size.
  std::vector<std::uint32_t> cover(stride * (y_.cells + 1));
  for (const Obstacle& box : boxes_) {
    const Cells cells = cells_of(box);
    ++cover[cells.top * stride + cells.left];
    --cover[cells.top * stride + cells.right + 1];
    --cover[(cells.bottom + 1) * stride + cells.left];
    ++cover[(cells.bottom + 1) * stride + cells.right + 1];
  }
  sum_up(cover);
  occupied_before_.assign(cover.size(), 0);
  std::transform(cover.begin(), cover.end() - stride - 1, occupied_before_.begin() + stride + 1,
                 [](std::uint32_t boxes) { return boxes > 0 ? 1 : 0; });
  sum_up(occupied_before_);
}

std::uint32_t CollisionGrid::near_lanes(std::uint32_t bits, const CallRow* rows) const {
  if (!broad_phase_ || boxes_.size() > in_cells_) return bits;
  const std::uint32_t lanes = std::bit_width(bits) <= 8 ? 8 : widest_vector, stride = x_.cells + 1;
  // The compiler makes vectors of the first loop, and the second has no branch to mispredict.
  std::array<std::array<std::int32_t, widest_vector>, 4> edges;
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    const Cells cells = cells_of(Sweep::of_lane(rows, lane).bounds());
    edges[0][lane] = cells.left;
    edges[1][lane] = cells.right + 1;
    edges[2][lane] = cells.top * stride;
    edges[3][lane] = (cells.bottom + 1) * stride;
  }
  std::uint32_t near = 0;
  for (std::uint32_t lane = lanes; lane-- > 0;) {
    const std::uint32_t *const top = &occupied_before_[edges[2][lane]], *const bottom =
                                                                            &occupied_before_[edges[3][lane]];
    const std::int32_t left = edges[0][lane], right = edges[1][lane];
    near = 2 * near + (bottom[right] - bottom[left] != top[right] - top[left] ? 1 : 0);
  }
  return near & bits;
}

bool CollisionGrid::test_near(const Obstacle& bounds, const auto& test) const {
  for (std::uint32_t index = in_cells_; index < boxes_.size(); ++index) {
    if (test(index)) return true;
  }
  std::ptrdiff_t tests_left = broad_phase_ ? most_boxes_to_test_in_turn : PTRDIFF_MAX;
  const auto test_each = [&](const std::uint32_t* first, const std::uint32_t* end) {
    tests_left -= end - first;
    return tests_left < 0 || std::any_of(first, end, test);
  };
  const Cells cells = cells_of(bounds);
  bool is_over = test_each(large_boxes_.data(), large_boxes_.data() + large_boxes_.size());
  for (std::int32_t y = cells.top; !is_over && y <= cells.bottom && cells.left <= cells.right; ++y) {
    const std::uint32_t* const row = &cell_starts_[y * x_.cells];
    is_over = test_each(cell_boxes_.data() + row[cells.left], cell_boxes_.data() + row[cells.right + 1]);
  }
  return tests_left >= 0;
}

std::optional<Hit> CollisionGrid::find(const Sweep& sweep, bool needs_earliest) const {
  const Obstacle bounds = sweep.bounds();
  std::optional<Hit> earliest;
  const auto test = [&](std::uint32_t index) {
    if (lie_apart(boxes_[index], bounds) || is_own_box(index, sweep)) return false;
    const std::optional<Hit> hit = find_hit(sweep, boxes_[index]);
    if (hit && (!earliest || *hit < *earliest)) earliest = hit;
    return hit && (!needs_earliest || hit->time < 0);
  };
  if (!test_near(bounds, test)) tree().search(sweep, earliest, std::cref(test));
  return earliest;
}

std::optional<Obstacle> CollisionGrid::find_deepest(const Obstacle& box, const Sweep& sweep) const {
  std::optional<Obstacle> deepest;
  const auto test = [&](std::uint32_t index) {
    const Obstacle& other = boxes_[index];
    const float depth = depth_in(other, box);
    if (depth > 0 && !is_own_box(index, sweep) &&
        (!deepest || depth_order(depth, other) < depth_order(depth_in(*deepest, box), *deepest)))
      deepest = other;
    return false;
  };
  if (!test_near(box, test)) tree().search_deepest(box, deepest, std::cref(test));
  return deepest;
}

const BoxTree& CollisionGrid::tree() const {
  std::call_once(tree_built_, [&] { tree_.emplace(std::span(boxes_).first(in_cells_)); });
  return *tree_;
}

std::optional<std::uint32_t> CollisionGrid::add(const Obstacle& box, Word key) {
  const std::uint64_t added = boxes_.size() - in_cells_;
  // Each is tested by every sweep. At about the square root, that costs what building anew does.
  if (added * added > 16 * std::uint64_t{in_cells_}) return std::nullopt;
  boxes_.push_back(box);
  keys_.push_back(key);
  return boxes_.size() - 1;
}

}  // namespace sparkjit
