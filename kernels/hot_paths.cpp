#include "hot_paths.hpp"

#include "kernel.hpp"

namespace sparkjit {
namespace {

/// Longer ones would hold a step up for over a millisecond.
constexpr std::size_t longest_code_with_paths = 2500;

}  // namespace

HotPaths::HotPaths(const Kernel& general)
    : general_(general),
      is_examined_(general.part.function.code.size() > longest_code_with_paths ||
                   !ir::Paths::has_conditions(general.variant)) {}

const Kernel* HotPaths::chooser(std::uint64_t lanes) {
  if (is_examined_.load(std::memory_order_acquire)) return chooser_.get();
  if (!turns_hot(lanes)) return nullptr;
  const std::scoped_lock lock(mutex_);
  if (is_examined_) return chooser_.get();
  paths_ = std::make_unique<ir::Paths>(general_.part.function, general_.variant);
  chooser_ = make_kernel(paths_->chooser());
  lanes_ = lanes_until_hot;
  is_examined_ = true;
  return chooser_.get();
}

const Kernel* HotPaths::kernel_for(Word path, std::uint64_t lanes) {
  if (const Kernel* const known = find(path)) return known;
  // The block that fills the count is a fair sample of those that have no kernel of their own.
  if (entry_count_ == entries_.size() || !turns_hot(lanes)) return nullptr;
  const std::scoped_lock lock(mutex_);
  if (entry_count_ < entries_.size() && find(path) == nullptr) {
    entries_[entry_count_] = {path, make_kernel(paths_->follow(path))};
    ++entry_count_;
  }
  return find(path);
}

void HotPaths::add_kernels_to(std::vector<std::shared_ptr<const Kernel>>& kernels) {
  const std::scoped_lock lock(mutex_);
  if (chooser_) kernels.push_back(chooser_);
  for (const Entry& entry : std::span(entries_).first(entry_count_)) kernels.push_back(entry.kernel);
}

const Kernel* HotPaths::find(Word path) const {
  const auto entries = std::span(entries_).first(entry_count_.load(std::memory_order_acquire));
  const auto found = std::ranges::find(entries, path, &Entry::path);
  return found != entries.end() ? found->kernel.get() : nullptr;
}

bool HotPaths::turns_hot(std::uint64_t lanes) {
  if (lanes_.fetch_add(lanes, std::memory_order_relaxed) + lanes < lanes_until_hot) return false;
  lanes_ = 0;
  return true;
}

std::shared_ptr<const Kernel> HotPaths::make_kernel(ir::Variant variant) const {
  return std::make_shared<Kernel>(general_.part, std::move(variant), general_.target, general_.counters);
}

}  // namespace sparkjit
