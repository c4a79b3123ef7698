#include "array_pool.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <new>

namespace sparkjit {
namespace {

constexpr std::size_t slab_bytes = std::size_t{2} << 20;
constexpr std::size_t line_bytes = 64;
/// A small scene should not pay for huge pages that it barely touches.
constexpr std::size_t least_bytes_for_huge_pages = 2048;

}  // namespace

/// A huge page of arrays of one size, which starts with this header.
struct ArrayPool::Slab {
  std::size_t size_class;
  std::size_t used = 0;
  std::size_t untouched = line_bytes;  // The offset of the first array that was never handed out.
  void* released = nullptr;            // Each released array starts with a pointer to the next.

  /// The extra line is the padding, and is what staggers the arrays.
  std::size_t stride() const { return (std::size_t{1} << size_class) + line_bytes; }
  bool has_room() const { return released != nullptr || untouched + stride() <= slab_bytes; }
};

ArrayPool::~ArrayPool() {
  for (Slab* slab : slabs_) munmap(slab, slab_bytes);
}

void* ArrayPool::allocate(std::size_t bytes) {
  const std::size_t index = std::countr_zero(std::max(bytes, line_bytes));
  const tbb::spin_mutex::scoped_lock lock(mutex_);
  SizeClass& size_class = classes_[index];
  Slab& slab = size_class.with_room.empty() ? *map_slab(index) : *size_class.with_room.back();
  void* array = slab.released;
  if (array != nullptr) {
    slab.released = *static_cast<void**>(array);
  } else {
    array = reinterpret_cast<std::byte*>(&slab) + slab.untouched;
    slab.untouched += slab.stride();
  }
  size_class.empty -= slab.used++ == 0;
  if (!slab.has_room()) size_class.with_room.pop_back();
  return array;
}

void ArrayPool::release(void* array) {
  Slab& slab = *reinterpret_cast<Slab*>(reinterpret_cast<std::uintptr_t>(array) & ~(slab_bytes - 1));
  const tbb::spin_mutex::scoped_lock lock(mutex_);
  SizeClass& size_class = classes_[slab.size_class];
  if (!slab.has_room()) size_class.with_room.push_back(&slab);
  *static_cast<void**>(array) = slab.released;
  slab.released = array;
  if (--slab.used > 0) return;
  ++size_class.empty;
  unmap_spares(size_class);
}

ArrayPool::Slab* ArrayPool::map_slab(std::size_t index) {
  void* const mapped =
      mmap(nullptr, 2 * slab_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  const std::size_t before = -reinterpret_cast<std::uintptr_t>(mapped) & (slab_bytes - 1);
  std::byte* const start = static_cast<std::byte*>(mapped) + before;
  if (before > 0) munmap(mapped, before);
  munmap(start + slab_bytes, slab_bytes - before);
  if (std::size_t{1} << index >= least_bytes_for_huge_pages) madvise(start, slab_bytes, MADV_HUGEPAGE);

  Slab* const slab = slabs_.emplace_back(new (start) Slab{index});
  SizeClass& size_class = classes_[index];
  ++size_class.slabs;
  ++size_class.empty;
  // With room for every slab, releasing never allocates.
  size_class.with_room.reserve(std::bit_ceil(size_class.slabs));
  size_class.with_room.push_back(slab);
  return slab;
}

/// Keeps enough for the rise and fall within a step, and returns what a burst leaves behind.
void ArrayPool::unmap_spares(SizeClass& size_class) {
  while (size_class.empty > 1 + (size_class.slabs - size_class.empty) / 2) {
    const auto spare = std::ranges::find(size_class.with_room, 0U, &Slab::used);
    std::erase(slabs_, *spare);
    munmap(*spare, slab_bytes);
    size_class.with_room.erase(spare);
    --size_class.slabs;
    --size_class.empty;
  }
}

}  // namespace sparkjit
