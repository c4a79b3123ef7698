// The machine's bandwidth at a working set: what a peer would cost if arithmetic were free.

#include <algorithm>
#include <array>
#include <cstdint>

#include "arena.hpp"
#include "peers.hpp"

namespace sparkjit::bench {
namespace {

template <int written, int read_only>
std::function<void()> sweep(int sprites) {
  const auto arena = std::make_shared<Arena>(written + read_only, sizeof(std::uint32_t) * sprites);
  std::array<std::uint32_t*, written + read_only> columns{};
  for (std::uint32_t*& column : columns) {
    arena->allocate(sprites, column);
    std::fill_n(column, sprites, 1);  // Pages that were never written would all be one page of zeros.
  }
  return [arena, columns, sprites] {
    const auto local = columns;
    const int count = sprites;
#pragma omp simd
    for (int i = 0; i < count; ++i) {
      std::uint32_t sum = 1;
      for (int column = written; column < written + read_only; ++column) sum += local[column][i];
      for (int column = 0; column < written; ++column) local[column][i] += sum;
    }
  };
}

}  // namespace

std::function<void()> memory_sweep(const std::string& workload, int sprites) {
  if (workload == "ballistic" || workload == "drift") return sweep<4, 1>(sprites);
  if (workload == "sparks") return sweep<7, 0>(sprites);
  if (workload == "fountain" || workload == "embers" || workload == "rockets") return sweep<5, 0>(sprites);
  if (workload == "guardians") return sweep<4, 4>(sprites);
  if (workload.starts_with("rain")) return sweep<3, 2>(sprites);
  return sweep<4, 0>(sprites);
}

}  // namespace sparkjit::bench
