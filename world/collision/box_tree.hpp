#pragma once

#include <functional>

#include "hits.hpp"

namespace sparkjit {

/// Bounds within bounds, for where too many boxes share a cell of a grid: in a heap, or a cluster far from
/// others.
class BoxTree {
 public:
  /// Tests the box with that index, and returns whether the search is over.
  using Test = std::function<bool(std::uint32_t)>;

  explicit BoxTree(std::span<const Obstacle> boxes);

  /// Tests each box that might come before `earliest`, which `test` keeps up to date.
  void search(const Sweep& sweep, const std::optional<Hit>& earliest, const Test& test) const {
    search(1, sweep, earliest, test);
  }

  /// Tests each box that `box` might be deeper in than in `deepest`, which `test` keeps up to date.
  void search_deepest(const Obstacle& box, const std::optional<Obstacle>& deepest, const Test& test,
                      std::size_t index = 1) const;

 private:
  struct Node {
    Obstacle outer, inner;  // The least and greatest edges of its boxes; and the reverse.
    std::uint32_t first = 0, end = 0;
  };

  void build(std::size_t index, std::span<const Obstacle> boxes, std::uint32_t first, std::uint32_t end);
  bool search(std::size_t index, const Sweep& sweep, const std::optional<Hit>& earliest,
              const Test& test) const;

  std::vector<Node> nodes_;  // The children of `n` are `2n` and `2n + 1`.
  std::vector<std::uint32_t> order_;
};

}  // namespace sparkjit
