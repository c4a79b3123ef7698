#include "box_tree.hpp"

#include <numeric>

namespace sparkjit {
namespace {

constexpr std::uint32_t boxes_in_a_leaf = 8;

}  // namespace

BoxTree::BoxTree(std::span<const Obstacle> boxes)
    : nodes_(2 * std::bit_ceil(boxes.size() / boxes_in_a_leaf + 1)), order_(boxes.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  build(1, boxes, 0, boxes.size());
}

void BoxTree::build(std::size_t index, std::span<const Obstacle> boxes, std::uint32_t first,
                    std::uint32_t end) {
  const std::span<std::uint32_t> own = std::span(order_).subspan(first, end - first);
  Obstacle least = boxes[own[0]], most = least;
  for (const std::uint32_t box : own) {
    for (const auto edge : {&Obstacle::left, &Obstacle::top, &Obstacle::right, &Obstacle::bottom}) {
      least.*edge = std::min(least.*edge, boxes[box].*edge);
      most.*edge = std::max(most.*edge, boxes[box].*edge);
    }
  }
  nodes_[index] = {{least.left, least.top, most.right, most.bottom},
                   {most.left, most.top, least.right, least.bottom},
                   first,
                   end};
  if (own.size() <= boxes_in_a_leaf) return;
  const auto edge = most.left - least.left > most.top - least.top ? &Obstacle::left : &Obstacle::top;
  const std::uint32_t half = own.size() / 2;
  std::ranges::nth_element(own, own.begin() + half, {}, [&](std::uint32_t box) { return boxes[box].*edge; });
  build(2 * index, boxes, first, first + half);
  build(2 * index + 1, boxes, first + half, end);
}

void BoxTree::search_deepest(const Obstacle& box, const std::optional<Obstacle>& deepest, const Test& test,
                             std::size_t index) const {
  const Node& node = nodes_[index];
  const float depth = depth_in(node.outer, box);
  const Obstacle least{node.outer.left, node.outer.top, node.inner.right, node.inner.bottom};
  if (depth <= 0 || (deepest && depth_order(depth, least) >= depth_order(depth_in(*deepest, box), *deepest)))
    return;
  if (node.end - node.first <= boxes_in_a_leaf) {
    std::for_each(order_.begin() + node.first, order_.begin() + node.end, std::cref(test));
    return;
  }
  const bool second_is_deeper =
      depth_in(nodes_[2 * index + 1].outer, box) > depth_in(nodes_[2 * index].outer, box);
  search_deepest(box, deepest, test, 2 * index + (second_is_deeper ? 1 : 0));
  search_deepest(box, deepest, test, 2 * index + (second_is_deeper ? 0 : 1));
}

bool BoxTree::search(std::size_t index, const Sweep& sweep, const std::optional<Hit>& earliest,
                     const Test& test) const {
  const Node& node = nodes_[index];
  const Overlap x = Overlap::in_x(sweep, node.outer), y = Overlap::in_y(sweep, node.outer);
  // Written so that a NaN rules nothing out.
  if (lie_apart(node.outer, sweep.bounds()) || x.enter >= 1 || y.enter >= 1 || x.exit <= 0 || y.exit <= 0 ||
      x.enter >= y.exit || y.enter >= x.exit)
    return false;
  if (earliest) {
    // No box is met before its node is. One that is met at the same time may be met on its other face.
    const Hit soonest = first_contact(sweep, x.enter, y.enter);
    const bool faces_agree =
        x.enter <= y.enter || sweep.move_y == 0 || Overlap::in_y(sweep, node.inner).enter < x.enter;
    if (soonest.time > earliest->time || (faces_agree && soonest >= *earliest)) return false;
  }
  if (node.end - node.first <= boxes_in_a_leaf)
    return std::any_of(order_.begin() + node.first, order_.begin() + node.end, std::cref(test));
  const auto enters = [&](const Node& child) {
    return std::max(Overlap::in_x(sweep, child.outer).enter, Overlap::in_y(sweep, child.outer).enter);
  };
  const std::size_t sooner = 2 * index + (enters(nodes_[2 * index + 1]) < enters(nodes_[2 * index]) ? 1 : 0);
  return search(sooner, sweep, earliest, test) || search(sooner ^ 1, sweep, earliest, test);
}

}  // namespace sparkjit
