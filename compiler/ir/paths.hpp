#pragma once

#include <map>

#include "specialise.hpp"

namespace sparkjit::ir {

/// The conditions that are the same for a whole block and steer the work on its lanes, such as whether a flow
/// is on. A path is a value for each, as a bit. With those known, the loop over the lanes has none of their
/// branches.
class Paths {
 public:
  /// `general` is a variant of `lowered`.
  Paths(const Function& lowered, const Variant& general);

  static bool has_conditions(const Variant& general);
  /// Changes nothing, and leaves a block's path as the one field of its one queue.
  const Variant& chooser() const { return chooser_; }
  /// Does what the general variant does, for the blocks that take `path`.
  Variant follow(Word path) const;

 private:
  std::vector<ColumnUse> columns_;
  Function split_;
  std::vector<Level> levels_;
  std::map<ValueId, Word> bits_;  // By condition.
  Variant chooser_;
};

}  // namespace sparkjit::ir
