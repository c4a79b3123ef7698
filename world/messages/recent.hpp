#pragma once

#include <span>
#include <vector>

namespace sparkjit {

/// A queue whose items lie side by side. Unlike a deque, it allocates nothing once it has grown.
template <class Item>
class Recent {
 public:
  std::span<const Item> items() const { return std::span(items_).subspan(first_); }
  bool empty() const { return first_ == items_.size(); }
  void push(const Item& item) { items_.push_back(item); }
  void drop_newest(std::size_t count) { items_.resize(items_.size() - count); }
  void drop_oldest(std::size_t count) {
    first_ += count;
    if (first_ < items_.size() - first_) return;
    items_.erase(items_.begin(), items_.begin() + first_);
    first_ = 0;
  }

 private:
  std::vector<Item> items_;
  std::size_t first_ = 0;
};

}  // namespace sparkjit
