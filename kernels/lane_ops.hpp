#pragma once

#include "exact_sum.hpp"
#include "ir.hpp"
#include "lanes.hpp"
#include "sparkjit/options.hpp"

namespace sparkjit {

/// As signed numbers.
struct Bounds {
  std::int32_t low = 0, high = 0;
};

/// An operand of the evaluator, as whole vectors. One that is the same in every lane has a stride of 0.
struct Vectors {
  const Word* words = nullptr;
  std::size_t stride = 0;
};

/// One operation of the IR on `count` of the widest vectors.
using LaneFunction = void (*)(Word* to, std::uint32_t count, const Vectors& a, const Vectors& b,
                              const Vectors& c);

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
  /// Of floats.
  SumDigits (*sum)(const Word* terms, std::uint32_t count);
  /// The index of a greatest float, or `count` if any is NaN.
  std::uint32_t (*find_greatest)(const Word* from, std::uint32_t count);
  /// Keeps the bits of `words` that are in `live`, and counts them.
  std::uint32_t (*intersect)(std::uint64_t* words, const std::uint64_t* live, std::uint32_t count);
  /// Null unless the operation is pure arithmetic.
  LaneFunction (*arithmetic)(ir::Op op, bool on_floats);
  void (*look_up)(Word* to, std::uint32_t count, const Vectors& indices, const Table& table);
  /// Sixteen bits for each of `count` vectors of a mask.
  void (*to_bits)(std::uint16_t* to, std::uint32_t count, const Vectors& mask);
};

/// `isa` is one that this processor has, and not `native`.
const LaneOps& lane_ops(Isa isa);

}  // namespace sparkjit
