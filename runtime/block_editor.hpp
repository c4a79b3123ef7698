#pragma once

#include "storage.hpp"

namespace sparkjit {

/// Changes one block between waves.
class BlockEditor final : public RunEditor {
 public:
  BlockEditor(Storage& storage, Block& block) : storage_(storage), block_(block) {}

  Word* words(ColumnId id) override;
  void destroy(std::uint32_t lane) override;
  /// Once the run is no longer looked at, since lanes may then move.
  void finish();

 private:
  Storage& storage_;
  Block& block_;
  bool has_changed_ = false;
  LaneBits dead_;
  std::uint32_t deaths_ = 0;
};

}  // namespace sparkjit
