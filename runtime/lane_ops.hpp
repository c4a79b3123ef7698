#pragma once

#include "lanes.hpp"
#include "sparkjit/options.hpp"

namespace sparkjit {

/// As signed numbers.
struct Bounds {
  std::int32_t low = 0, high = 0;
};

/// The vector work that needs no knowledge of a program, built for one instruction set. Each may touch
/// a whole vector past the end of its arrays.
struct LaneOps {
  void (*fill)(Word* to, std::uint32_t count, Word value);
  /// `first`, `first` + 1, and so on.
  void (*count_up)(Word* to, std::uint32_t count, Word first);
  void (*add)(Word* to, std::uint32_t count, Word value);
  void (*widen)(Word* to, const std::uint8_t* from, std::uint32_t count, Word base);
  void (*narrow)(std::uint8_t* to, const Word* from, std::uint32_t count, Word base);
  /// `to` may be `from`, or lie before it.
  void (*compress)(Word* to, const Word* from, const Lanes& lanes);
  void (*compress_narrow)(std::uint8_t* to, const std::uint8_t* from, const Lanes& lanes);
  void (*gather)(Word* to, const Word* table, const Word* indices, std::uint32_t count);
  Bounds (*bounds)(const Word* from, std::uint32_t count);
  /// Keeps the bits of `words` that are in `live`, and counts them.
  std::uint32_t (*intersect)(std::uint64_t* words, const std::uint64_t* live, std::uint32_t count);
};

/// `isa` is one that this processor has, and not `native`.
const LaneOps& lane_ops(Isa isa);

bool processor_has(Isa isa);

}  // namespace sparkjit
