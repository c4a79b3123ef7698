#include "combining.hpp"

#include "exact_sum.hpp"

namespace sparkjit {
namespace {

using motion::Channel;

constexpr std::uint32_t fewest_to_combine = 8;
constexpr std::size_t written_number = std::size_t{blackboard_field::value} + any_part::x;

const Word* words_of(const ColumnView& field) { return static_cast<const Word*>(field.array); }

/// Some rows that differ only in what is summed or compared.
class Stretch {
 public:
  Stretch(const MessageRows& rows, std::uint32_t first, std::uint32_t end, const LaneOps& ops)
      : rows_(rows),
        own_(rows.fields.subspan(MessageRows::first_own)),
        first_(first),
        count_(end - first),
        ops_(ops) {}

  /// Every field but the first is summed. Returns false for terms that are too large to do so quickly.
  bool log_sums(std::vector<Word>& messages) const {
    std::array<ExactSum, push_field::count> sums;
    for (std::size_t field = 1; field < own_.size(); ++field) {
      if (!add_up(own_[field], sums[field])) return false;
    }
    for (bool is_left = true; is_left;) {
      Word* const fields = append(messages, first_);
      for (std::size_t field = 1; field < own_.size(); ++field)
        fields[field] = bits_of(sums[field].take_part());
      is_left = !std::ranges::all_of(sums, &ExactSum::is_zero);
    }
    return true;
  }

  /// The others are kept too, since the greatest's writer may yet write again.
  bool log_greatest(WaveLog& log) const {
    const ColumnView &values = own_[written_number], &writers = own_[blackboard_field::writer];
    if (writers.width == 0) return false;
    const std::uint32_t greatest =
        values.width == 0 ? 0 : ops_.find_greatest(words_of(values) + first_, count_);
    if (greatest == count_) return false;
    const Word* const fields = append(log.messages, first_ + greatest);
    std::vector<Word>& to = log.lesser_writes;
    to.insert(to.end(), {rows_.fields[MessageRows::slot].bits(first_), count_});
    to.insert(to.end(), fields, fields + blackboard_field::count);
    for (const ColumnView* field : {&values, &writers}) {
      field->width == 0 ? to.insert(to.end(), count_, field->base)
                        : to.insert(to.end(), words_of(*field) + first_, words_of(*field) + first_ + count_);
    }
    return true;
  }

 private:
  /// Returns the new message's own fields.
  Word* append(std::vector<Word>& messages, std::uint32_t row) const {
    rows_.append_to(messages, row, row + 1);
    return &messages[messages.size() - own_.size()];
  }

  bool add_up(const ColumnView& terms, ExactSum& sum) const {
    if (terms.width == 0) {
      sum.add(float_of(terms.base), count_);
      return std::abs(float_of(terms.base)) < SumDigits::term_limit;
    }
    for (std::uint32_t done = 0; done < count_; done += SumDigits::most_terms) {
      const SumDigits digits =
          ops_.sum(words_of(terms) + first_ + done, std::min(count_ - done, SumDigits::most_terms));
      if (!digits.fits) return false;
      sum.add(digits);
    }
    return true;
  }

  const MessageRows& rows_;
  std::span<const ColumnView> own_;
  std::uint32_t first_, count_;
  const LaneOps& ops_;
};

bool is_combined(Channel channel, std::size_t field) {
  if (channel != Channel::blackboard) return field > 0;
  return field == written_number || field == blackboard_field::writer;
}

std::uint32_t end_of_stretch(Channel channel, const MessageRows& rows, std::uint32_t first) {
  std::array<const Word*, MessageRows::first_own + blackboard_field::count> keys{};
  std::size_t count = 0;
  for (std::size_t field = MessageRows::slot; field < rows.fields.size(); ++field) {
    if (rows.fields[field].width != 0 &&
        (field == MessageRows::slot || !is_combined(channel, field - MessageRows::first_own)))
      keys[count++] = words_of(rows.fields[field]);
  }
  // The sum of no more than these is itself a term that is allowed.
  const std::uint32_t last_end = std::min(rows.count, first + max_lanes);
  if (count == 0) return last_end;
  std::uint32_t end = first + 1;
  while (end < last_end &&
         std::all_of(
             keys.begin(), keys.begin() + count, [&](const Word* key) { return key[end] == key[first]; }))
    ++end;
  return end;
}

}  // namespace

void MessageRows::append_to(std::vector<Word>& messages, std::uint32_t first, std::uint32_t end) const {
  const std::size_t size = fields.size() + 1, start = messages.size();
  messages.resize(start + size * (end - first), site);
  for (std::uint32_t field = 0; field < fields.size(); ++field) {
    const ColumnView values = fields[field];
    // The site stands between the program and the rest.
    std::size_t to = start + (field == 0 ? 0 : field + 1);
    for (std::uint32_t row = first; row < end; ++row, to += size) messages[to] = values.bits(row);
  }
}

void combine_messages(Channel channel, const MessageRows& rows, const LaneOps& ops, WaveLog& log) {
  const bool combines = rows.count >= fewest_to_combine && motion::has_no_order(channel);
  std::uint32_t logged = 0;
  for (std::uint32_t first = 0, end = 0; combines && first < rows.count; first = end) {
    end = end_of_stretch(channel, rows, first);
    const Stretch stretch(rows, first, end, ops);
    if (end - first < fewest_to_combine ||
        !(channel == Channel::blackboard ? stretch.log_greatest(log) : stretch.log_sums(log.messages)))
      continue;
    rows.append_to(log.messages, std::exchange(logged, end), first);
  }
  rows.append_to(log.messages, logged, rows.count);
}

}  // namespace sparkjit
