#pragma once

#include <map>
#include <mutex>
#include <set>

#include "kernel.hpp"
#include "kernel_table.hpp"

namespace sparkjit {

/// Below this many lanes, a block's fixed costs outweigh what its uniform columns save.
inline constexpr std::uint32_t small_block = 256;

/// Which part of a program, and what the sprites that it acts on hold.
struct PartId {
  CodeId code = 0;
  std::uint32_t part = 0;
  ScalarType scalar_type = ScalarType::floats;
};

/// The parts of a code that a sprite may run.
std::vector<PartId> parts_of(const Programs& programs, CodeId code);

/// Variants that are known to be useful before a program runs, each wider than the one before.
enum class StandardVariant {
  single,  // One sprite.
  small,   // Every column varies but those that seldom do.
  any,
};

/// A lowered part, and the variants that blocks have asked for. Threads may share it.
class PartKernels {
 public:
  PartKernels(const Catalog& catalog, PartId id, KernelTarget target,
              std::shared_ptr<CompileCounters> counters);

  /// The columns that it reads or writes.
  const std::vector<ColumnId>& touched() const { return touched_; }
  /// Those that it writes, and in a large block would keep in a byte for each lane.
  const std::vector<ColumnId>& byte_columns() const { return byte_columns_; }
  /// A kernel whose columns are at least as wide as `encodings`, which are those of `touched`.
  const Kernel& choose(std::vector<Encoding> encodings, std::uint32_t lanes);
  /// The narrowest that blocks of this size have run and that is wide enough, or null.
  const Kernel* find_compiled(std::span<const Encoding> encodings, std::uint32_t lanes) const;
  const Kernel& standard(StandardVariant variant);
  /// With those for their paths.
  std::vector<std::shared_ptr<const Kernel>> all() const;

 private:
  std::vector<Encoding> encodings_of(StandardVariant variant) const;
  /// Small blocks gain too little from variants of their own, so they share a few.
  std::vector<Encoding> for_small_block(std::vector<Encoding> encodings, std::uint32_t lanes);
  const Kernel& find_or_make(const std::vector<Encoding>& encodings, bool with_bytes = false);
  const Kernel& prefer_precompiled(const Kernel& exact);

  Part part_;
  bool repeats_;
  KernelTarget target_;
  std::shared_ptr<CompileCounters> counters_;
  std::vector<ColumnId> touched_, byte_columns_;
  std::vector<ir::ColumnUse> uses_;
  std::vector<Encoding> small_encodings_;
  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<const Kernel>> kernels_;
  std::array<std::map<std::vector<Encoding>, const Kernel*>, 2> by_encodings_;  // By `with_bytes`.
  std::set<const Kernel*> for_large_blocks_;
};

}  // namespace sparkjit
