#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "paths.hpp"

namespace sparkjit {

struct Kernel;

/// The kernels for the paths that a busy kernel's blocks mostly take. Threads may share it.
class HotPaths {
 public:
  /// About a millisecond of work, which is a fifth of what compiling takes.
  static constexpr std::uint64_t lanes_until_hot = 1 << 20;

  explicit HotPaths(const Kernel& general);

  // These count `lanes` as run by the general kernel while they give null.
  /// What finds a block's path.
  const Kernel* chooser(std::uint64_t lanes);
  const Kernel* kernel_for(Word path, std::uint64_t lanes);

  void add_kernels_to(std::vector<std::shared_ptr<const Kernel>>& kernels);

 private:
  struct Entry {
    Word path = 0;
    std::shared_ptr<const Kernel> kernel;
  };

  const Kernel* find(Word path) const;
  bool turns_hot(std::uint64_t lanes);
  std::shared_ptr<const Kernel> make_kernel(ir::Variant variant) const;

  const Kernel& general_;

  std::atomic<std::uint64_t> lanes_ = 0;
  std::mutex mutex_;
  std::unique_ptr<ir::Paths> paths_;
  std::shared_ptr<const Kernel> chooser_;
  std::array<Entry, 4> entries_;
  // Threads read as much as these say is there, without the lock.
  std::atomic<bool> is_examined_ = false;
  std::atomic<std::size_t> entry_count_ = 0;
};

}  // namespace sparkjit
