#pragma once

#include "storage.hpp"

namespace sparkjit {

/// Lets a kernel run for some instances of a block, in place and so in order, by putting back what it
/// changed in the lanes of the others. One for each thread.
class HeldLanes {
 public:
  explicit HeldLanes(Storage& storage) : storage_(storage) {}

  /// The live lanes whose instances are due. They last until the next call.
  Lanes find_due(const Block& block);
  /// Before the kernel runs for those.
  void keep(const Block& block, const Kernel& kernel);
  void put_back(Block& block);

 private:
  Storage& storage_;
  LaneBits due_;
  std::vector<std::uint32_t> held_;
  std::vector<ColumnId> columns_;
  std::vector<Word> values_;  // By column, then by held lane.
};

}  // namespace sparkjit
