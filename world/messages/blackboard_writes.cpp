#include "blackboard_writes.hpp"

namespace sparkjit {
namespace {

/// Past this many between two steps, writers are no longer told apart.
constexpr std::size_t most_writers_between_steps = 65'536;

auto moment_of(const BlackboardWrites::Write& write) { return std::pair(write.wave, write.order); }

}  // namespace

void BlackboardWrites::find_greatest(const Symbols& symbols) {
  greatest_.clear();
  for (const Write& write : writes_) {
    Write& greatest = greatest_.try_emplace(write.name, write).first->second;
    if (std::is_gt(compare(write.value, greatest.value, symbols))) greatest = write;
  }
}

const std::vector<BlackboardWrites::Write>& BlackboardWrites::last_writes(const Symbols& symbols) {
  std::ranges::sort(writes_, [&](const Write& a, const Write& b) {
    const auto order =
        std::tuple(a.name, a.writer, moment_of(b)) <=> std::tuple(b.name, b.writer, moment_of(a));
    // Clones may share a key.
    return std::is_lt(std::is_eq(order) ? compare(b.value, a.value, symbols) : order);
  });
  const auto earlier = std::ranges::unique(
      writes_, {}, [](const Write& write) { return std::pair(write.name, write.writer); });
  writes_.erase(earlier.begin(), earlier.end());
  return writes_;
}

void BlackboardWrites::publish_greatest(Globals& globals, Word slot, const Symbols& symbols) {
  find_greatest(symbols);
  // Mostly no program has replaced a greatest value, and then nothing need be sorted.
  const auto replaces_greatest = [&](const Write& write) {
    const Write& greatest = greatest_.find(write.name)->second;
    return write.writer == greatest.writer && moment_of(write) > moment_of(greatest);
  };
  if (std::ranges::any_of(writes_, replaces_greatest)) {
    last_writes(symbols);
    find_greatest(symbols);
  }
  for (const auto& [name, write] : greatest_) globals.write(slot, name, name_field::blackboard, write.value);
  writes_.clear();
  next_limiting_ = 0;
}

void BlackboardWrites::limit_memory(const Symbols& symbols) {
  if (writes_.size() < next_limiting_ + 2 * most_writers_between_steps) return;
  if (last_writes(symbols).size() > most_writers_between_steps) {
    find_greatest(symbols);
    writes_.clear();
    for (const auto& [name, write] : greatest_) writes_.push_back(write);
  }
  next_limiting_ = 2 * writes_.size();
}

}  // namespace sparkjit
