#include "blackboard_writes.hpp"

namespace sparkjit {
namespace {

/// Past this many between two steps, writers are no longer told apart.
constexpr std::size_t most_writers_between_steps = 65'536;

auto moment_of(const BlackboardWrites::Write& write) { return std::pair(write.wave, write.order); }

Any number_of(float value) { return {static_cast<Word>(Tag::number), 0, canonical(bits_of(value))}; }

}  // namespace

void BlackboardWrites::add_lesser(const Write& greatest, std::span<const Word> rows) {
  lesser_.push_back({greatest, lesser_rows_.size(), rows.size() / 2});
  lesser_rows_.insert(lesser_rows_.end(), rows.begin(), rows.end());
}

void BlackboardWrites::find_greatest(const Symbols& symbols) {
  greatest_.clear();
  for (const Write& write : writes_) {
    Write& greatest = greatest_.try_emplace(write.name, write).first->second;
    if (std::is_gt(compare(write.value, greatest.value, symbols))) greatest = write;
  }
}

const std::vector<BlackboardWrites::Write>& BlackboardWrites::last_writes(const Symbols& symbols) {
  for (auto [write, first, count] : lesser_) {
    for (std::size_t row = first; row < first + count; ++row) {
      write.value[any_part::x] = canonical(lesser_rows_[row]);
      write.writer = lesser_rows_[row + count];
      writes_.push_back(write);
    }
  }
  lesser_.clear();
  lesser_rows_.clear();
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
  const auto holds_replacement = [&](const Lesser& lesser) {
    const Write& greatest = greatest_.find(lesser.greatest.name)->second;
    const std::span writers = std::span(lesser_rows_).subspan(lesser.first + lesser.count, lesser.count);
    return moment_of(lesser.greatest) > moment_of(greatest) &&
           std::ranges::count(writers, greatest.writer) > 0;
  };
  if (std::ranges::any_of(writes_, replaces_greatest) || std::ranges::any_of(lesser_, holds_replacement)) {
    last_writes(symbols);
    find_greatest(symbols);
  }
  for (const auto& [name, write] : greatest_) globals.write(slot, name, name_field::blackboard, write.value);
  lesser_.clear();
  lesser_rows_.clear();
  writes_.clear();
  next_limiting_ = 0;
}

void BlackboardWrites::publish_sums(Globals& globals, Word slot) {
  for (const auto& [name, sum] : sums_) {
    const Any before = globals.read(slot, name, name_field::blackboard);
    const double start =
        before[any_part::tag] == static_cast<Word>(Tag::number) ? float_of(before[any_part::x]) : 0;
    globals.write(slot, name, name_field::blackboard,
                  number_of(float_of(to_word(start + sum.value(), true))));
  }
  sums_.clear();
}

std::vector<NamedValue> BlackboardWrites::parts_of_sums() const {
  std::vector<NamedValue> parts;
  for (auto [name, sum] : sums_) {
    do {
      parts.push_back({name, number_of(sum.take_part())});
    } while (!sum.is_zero());
  }
  return parts;
}

void BlackboardWrites::limit_memory(const Symbols& symbols) {
  if (writes_.size() + lesser_rows_.size() / 2 - lesser_.size() <
      next_limiting_ + 2 * most_writers_between_steps)
    return;
  if (last_writes(symbols).size() > most_writers_between_steps) {
    find_greatest(symbols);
    writes_.clear();
    for (const auto& [name, write] : greatest_) writes_.push_back(write);
  }
  next_limiting_ = 2 * writes_.size();
}

}  // namespace sparkjit
