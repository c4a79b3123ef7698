#pragma once

#include <algorithm>

#include "ir.hpp"

namespace sparkjit::ir {

struct ColumnUse {
  ColumnId column = 0;
  Encoding before = Encoding::uniform;  // What the kernel must be given.
  Encoding after = Encoding::uniform;   // If wider, the kernel fills an array that the runtime supplies.

  bool has_base = false;  // If it holds integers, its array counts from a base.
  /// It has no base, and takes a byte for each lane unless it is given wider. The kernel reports values that
  /// do not fit.
  bool may_be_bytes = false;

  auto operator<=>(const ColumnUse&) const = default;
};

/// A function made for one arrangement of a block's columns: all that a code generator needs.
struct Variant {
  Function function;
  std::vector<Level> levels;
  std::vector<ColumnUse> columns;

  auto operator<=>(const Variant&) const = default;
  const ColumnUse& use_of(ColumnId column) const {
    return *std::ranges::lower_bound(columns, column, {}, &ColumnUse::column);
  }
};

/// As the kernel is given them.
std::vector<Encoding> encodings_by_column(const std::vector<ColumnUse>& columns);

/// The columns that `function` reads or writes, in order.
std::vector<ColumnId> touched_columns(const Function& function);

/// Moves all that is equal across a block out of the lanes, and keeps only the skips that pay. `columns` are
/// the touched ones as they are stored now. A function that `repeats` on one block is made for the encodings
/// that it would settle on, so that one variant serves for life.
Variant specialise(const Function& function, std::vector<ColumnUse> columns, bool repeats);

/// The two halves of `specialise`, for columns that it has settled. The first turns loads and stores into
/// those of bases and arrays.
Function split_columns(const Function& function, const std::vector<ColumnUse>& columns);
Variant optimise(Function split, std::vector<ColumnUse> columns);

/// Turns its numbers into parameters and returns their values, which leaves only its shape.
std::vector<Word> lift_constants(Variant& variant);

}  // namespace sparkjit::ir
