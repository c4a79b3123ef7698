#pragma once

#include <oneapi/tbb/spin_mutex.h>

#include <array>
#include <cstddef>
#include <vector>

namespace sparkjit {

/// Memory for columns. Unlike the heap it uses huge pages, starts neighbouring arrays in different cache
/// sets, and hands a dead cohort's warm arrays to the next. Threads may share it.
class ArrayPool {
 public:
  ArrayPool() = default;
  ArrayPool(const ArrayPool&) = delete;
  ArrayPool& operator=(const ArrayPool&) = delete;
  ~ArrayPool();

  /// `bytes` is a power of two up to 32 KiB. A whole vector more may be read or written after them.
  void* allocate(std::size_t bytes);
  void release(void* array);

 private:
  struct Slab;
  struct SizeClass {
    std::vector<Slab*> with_room;
    std::size_t slabs = 0;
    std::size_t empty = 0;
  };

  Slab* map_slab(std::size_t size_class);
  void unmap_spares(SizeClass& size_class);

  std::array<SizeClass, 16> classes_;
  std::vector<Slab*> slabs_;
  tbb::spin_mutex mutex_;
};

}  // namespace sparkjit
