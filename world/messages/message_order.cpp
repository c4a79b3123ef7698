#include "message_order.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include "values.hpp"

namespace sparkjit {
namespace {

enum : std::size_t { slot_column, program_column, site_column, first_field_column };

Word word_in(const Message& message, std::size_t column) {
  if (column < first_field_column)
    return column == slot_column      ? message.slot
           : column == program_column ? message.program
                                      : message.site_index;
  const Word word = message.fields[column - first_field_column];
  return message.site->fields[column - first_field_column] == motion::Kind::number ? rank_of_number(word)
                                                                                   : word;
}

}  // namespace

void MessageOrder::sort(std::span<Message> messages, std::size_t column) {
  if (messages.size() < 2) return;
  const auto varies = [&](const Message& message) {
    return word_in(message, column) != word_in(messages[0], column);
  };
  for (; std::ranges::none_of(messages, varies); ++column) {
    if (column >= site_column && column + 1 == first_field_column + messages[0].site->fields.size()) return;
  }
  ranks_.resize(messages.size());
  std::ranges::transform(messages, ranks_.begin(),
                         [&](const Message& message) { return word_in(message, column); });
  rank(messages[0], column);
  keys_.resize(messages.size());
  for (std::size_t n = 0; n < keys_.size(); ++n) keys_[n] = std::uint64_t{ranks_[n]} << 32 | n;
  hwy::Sorter()(keys_.data(), keys_.size(), hwy::SortAscending());
  sorted_.resize(messages.size());
  std::ranges::transform(keys_, sorted_.begin(),
                         [&](std::uint64_t key) { return messages[static_cast<Word>(key)]; });
  std::ranges::copy(sorted_, messages.begin());

  std::vector<std::span<Message>> ties;
  for (std::size_t first = 0, end = 1; first < messages.size(); first = end++) {
    while (end < messages.size() && keys_[end] >> 32 == keys_[first] >> 32) ++end;
    if (end - first > 1) ties.push_back(messages.subspan(first, end - first));
  }
  for (const std::span<Message> alike : ties) sort(alike, column);
}

void MessageOrder::rank(const Message& any, std::size_t column) {
  if (column == program_column) {
    // The ids of added programs depend on when the world last collected.
    rank_by([&](ProgramId a, ProgramId b) {
      return std::min(a, b) < first_added_ ? a < b
                                           : catalog_.programs[a].source < catalog_.programs[b].source;
    });
  } else if (column > site_column && any.site->fields[column - first_field_column] == motion::Kind::name) {
    rank_by([&](NameId a, NameId b) { return std::is_lt(compare_names(a, b, catalog_.symbols)); });
  }
}

void MessageOrder::rank_by(const std::function<bool(Word, Word)>& is_less) {
  std::unordered_map<Word, Word> rank_of;
  std::vector<Word> distinct;
  for (const Word word : ranks_) {
    if (rank_of.try_emplace(word).second) distinct.push_back(word);
  }
  std::ranges::sort(distinct, is_less);
  for (Word rank = 0; rank < distinct.size(); ++rank) rank_of[distinct[rank]] = rank;
  for (Word& word : ranks_) word = rank_of[word];
}

}  // namespace sparkjit
