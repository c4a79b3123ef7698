#pragma once

#include "ir_builder.hpp"

namespace sparkjit::ir {

/// Copies a function one instruction at a time, which also folds and reuses what it can.
class Rewriter {
 public:
  explicit Rewriter(const Function& source) : builder(source), source_(source) {}

  /// `rewrite(id, instruction)` is given one whose arguments are already the new ones, and returns its new
  /// value.
  void copy(auto rewrite) {
    for (ValueId id = 0; id < source_.code.size(); ++id) {
      Instruction instruction = source_.code[id];
      for (std::size_t n = 0; n < instruction.inputs().size(); ++n)
        instruction.arguments[n] = copies_[instruction.arguments[n]].id;
      copies_.push_back(rewrite(id, instruction));
    }
  }

  Function run(auto rewrite) {
    copy(rewrite);
    return builder.finish();
  }

  Value copy_of(ValueId id) const { return copies_[id]; }

  Builder builder;

 private:
  const Function& source_;
  std::vector<Value> copies_;
};

}  // namespace sparkjit::ir
