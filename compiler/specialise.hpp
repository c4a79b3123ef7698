#pragma once

#include "ir.hpp"

namespace sparkjit::ir {

struct ColumnUse {
  ColumnId column = 0;
  Form before = Form::uniform;  // What the kernel must be given.
  Form after = Form::uniform;   // If wider, the kernel fills an array that the runtime supplies.

  auto operator<=>(const ColumnUse&) const = default;
};

/// A function made for one arrangement of a block's columns: all that a code generator needs.
struct Variant {
  Function function;
  std::vector<Level> levels;
  std::vector<ColumnUse> columns;

  auto operator<=>(const Variant&) const = default;
};

/// The columns that `function` reads or writes, in order.
std::vector<ColumnId> touched_columns(const Function& function);

/// Says how each touched column is stored before and after a call, given its form now. A function that
/// `repeats` on one block is given the forms that it would settle on, so that one variant serves for life.
std::vector<ColumnUse> plan_columns(const Function& function, std::span<const Form> touched_forms,
                                    bool repeats);

/// Moves all that is equal across a block out of the lanes, and keeps only the skips that pay.
Variant specialise(const Function& function, std::vector<ColumnUse> columns);

/// Turns its numbers into parameters and returns their values, which leaves only its shape.
std::vector<Word> lift_constants(Variant& variant);

}  // namespace sparkjit::ir
