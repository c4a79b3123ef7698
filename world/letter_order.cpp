#include "letter_order.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include "values.hpp"

namespace sparkjit {
namespace {

enum : std::size_t { program_column, site_column, first_field_column };

Word word_in(const Letter& letter, std::size_t column) {
  if (column < first_field_column) return column == program_column ? letter.program : letter.site_index;
  const Word word = letter.fields[column - first_field_column];
  return letter.site->fields[column - first_field_column] == motion::Kind::number ? rank_of_number(word)
                                                                                  : word;
}

}  // namespace

void LetterOrder::sort(std::span<Letter> letters, std::size_t column) {
  if (letters.size() < 2) return;
  const auto varies = [&](const Letter& letter) {
    return word_in(letter, column) != word_in(letters[0], column);
  };
  for (; std::ranges::none_of(letters, varies); ++column) {
    if (column >= site_column && column + 1 == first_field_column + letters[0].site->fields.size()) return;
  }
  ranks_.resize(letters.size());
  std::ranges::transform(letters, ranks_.begin(),
                         [&](const Letter& letter) { return word_in(letter, column); });
  rank(letters[0], column);
  keys_.resize(letters.size());
  for (std::size_t n = 0; n < keys_.size(); ++n) keys_[n] = std::uint64_t{ranks_[n]} << 32 | n;
  hwy::Sorter()(keys_.data(), keys_.size(), hwy::SortAscending());
  sorted_.resize(letters.size());
  std::ranges::transform(keys_, sorted_.begin(),
                         [&](std::uint64_t key) { return letters[static_cast<Word>(key)]; });
  std::ranges::copy(sorted_, letters.begin());

  std::vector<std::span<Letter>> ties;
  for (std::size_t first = 0, end = 1; first < letters.size(); first = end++) {
    while (end < letters.size() && keys_[end] >> 32 == keys_[first] >> 32) ++end;
    if (end - first > 1) ties.push_back(letters.subspan(first, end - first));
  }
  for (const std::span<Letter> alike : ties) sort(alike, column);
}

void LetterOrder::rank(const Letter& any, std::size_t column) {
  if (column == program_column) {
    // The ids of added programs depend on when the world last collected.
    rank_by([&](ProgramId a, ProgramId b) {
      return std::min(a, b) < first_added_ ? a < b : scene_.programs[a].source < scene_.programs[b].source;
    });
  } else if (column > site_column && any.site->fields[column - first_field_column] == motion::Kind::name) {
    rank_by([&](NameId a, NameId b) { return std::is_lt(compare_names(a, b, scene_.symbols)); });
  }
}

void LetterOrder::rank_by(const std::function<bool(Word, Word)>& is_less) {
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
