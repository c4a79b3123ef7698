#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <new>

namespace sparkjit::bench {

/// Hands out zeroed columns from huge pages. Pages that nothing touches cost nothing.
class Arena {
 public:
  /// Room for `columns` columns of up to `bytes` each.
  Arena(std::size_t columns, std::size_t bytes)
      : size_(columns * stride(bytes) + 2 * huge_page),
        mapping_(mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (mapping_ == MAP_FAILED) throw std::bad_alloc();
    madvise(mapping_, size_, MADV_HUGEPAGE);
    void* start = mapping_;
    std::size_t space = size_;
    next_ = static_cast<std::byte*>(std::align(huge_page, 1, start, space));
  }
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { munmap(mapping_, size_); }

  /// Points each argument at a new column of `count` elements.
  template <typename... T>
  void allocate(std::size_t count, T*&... columns) {
    ((columns = reinterpret_cast<T*>(next_), next_ += stride(count * sizeof(T))), ...);
  }

 private:
  static constexpr std::size_t page = 4096, huge_page = 512 * page;

  /// Nine cache lines more than whole pages: padding, and another cache set for each column.
  static std::size_t stride(std::size_t bytes) { return (bytes + page - 1) / page * page + 9 * 64; }

  std::size_t size_;
  void* mapping_;
  std::byte* next_ = nullptr;
};

}  // namespace sparkjit::bench
