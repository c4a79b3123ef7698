#include "blackboard_writes.hpp"

namespace sparkjit {
namespace {

/// Past this many between two steps, writers are no longer told apart.
constexpr std::size_t most_writers_between_steps = 65'536;

auto moment_of(const BlackboardWrites::Write& write) { return std::pair(write.wave, write.order); }

}  // namespace

void BlackboardWrites::find_greatest() {
  greatest_.clear();
  for (const Write& write : writes_) {
    Write& greatest = greatest_.try_emplace(write.name, write).first->second;
    if (std::is_gt(compare(write.value, greatest.value, symbols_))) greatest = write;
  }
}

const std::vector<BlackboardWrites::Write>& BlackboardWrites::last_writes() {
  std::ranges::sort(writes_, [&](const Write& a, const Write& b) {
    const auto order =
        std::tuple(a.name, a.writer, moment_of(b)) <=> std::tuple(b.name, b.writer, moment_of(a));
    // Clones may share a key.
    return std::is_lt(std::is_eq(order) ? compare(b.value, a.value, symbols_) : order);
  });
  const auto earlier = std::ranges::unique(
      writes_, {}, [](const Write& write) { return std::pair(write.name, write.writer); });
  writes_.erase(earlier.begin(), earlier.end());
  return writes_;
}

void BlackboardWrites::publish_greatest(Noticeboard& board) {
  find_greatest();
  // Mostly no program has replaced a greatest value, and then nothing need be sorted.
  const auto replaces_greatest = [&](const Write& write) {
    const Write& greatest = greatest_.find(write.name)->second;
    return write.writer == greatest.writer && moment_of(write) > moment_of(greatest);
  };
  if (std::ranges::any_of(writes_, replaces_greatest)) {
    last_writes();
    find_greatest();
  }
  for (const auto& [name, write] : greatest_) board.write(name, name_field::blackboard, write.value);
  writes_.clear();
  wave_ = next_limiting_ = 0;
}

void BlackboardWrites::limit_memory() {
  if (writes_.size() < next_limiting_ + 2 * most_writers_between_steps) return;
  if (last_writes().size() > most_writers_between_steps) {
    find_greatest();
    writes_.clear();
    for (const auto& [name, write] : greatest_) writes_.push_back(write);
  }
  next_limiting_ = 2 * writes_.size();
}

}  // namespace sparkjit
