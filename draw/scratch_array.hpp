#pragma once

#include <hwy/aligned_allocator.h>

#include <new>

namespace sparkjit::drawing {

/// Aligned memory that is neither cleared nor touched when it is made, and loses its contents when it grows.
template <class Item>
class ScratchArray {
 public:
  Item* at_least(std::size_t count) {
    if (count <= count_) return items_.get();
    count_ = 0;
    items_.reset();
    count += count / 4;  // What is never touched costs nothing.
    items_ = hwy::AllocateAligned<Item>(count);
    if (!items_) throw std::bad_alloc();
    count_ = count;
    return items_.get();
  }

 private:
  hwy::AlignedFreeUniquePtr<Item[]> items_;
  std::size_t count_ = 0;
};

}  // namespace sparkjit::drawing
