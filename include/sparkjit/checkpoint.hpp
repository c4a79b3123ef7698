#pragma once

#include <cstdint>
#include <memory>

namespace sparkjit {

struct CheckpointData;

/// A world as it was at one moment, in memory: see `World::checkpoint`. Only that world can be rewound to it,
/// any number of times.
class Checkpoint {
 public:
  Checkpoint();
  Checkpoint(Checkpoint&& other) noexcept;
  Checkpoint& operator=(Checkpoint&& other) noexcept;
  ~Checkpoint();

  /// How many steps the world had made.
  std::uint64_t steps() const;

 private:
  friend class World;

  std::unique_ptr<CheckpointData> data_;
};

}  // namespace sparkjit
